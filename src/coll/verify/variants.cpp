#include "coll/verify/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "coll/registry/parameter_text.hpp"

namespace tutti::coll::verify {
namespace {

// From the least until past the number of ranks, then some large ones.
std::set<std::int64_t> integers_for(const Parameter& parameter, int ranks, Dice& dice) {
  const std::int64_t span = parameter.most - parameter.least + 1;
  std::set<std::int64_t> numbers{32,
                                 64,
                                 100,
                                 parameter.usual,
                                 parameter.most,
                                 parameter.least + dice.below(std::min<Count>(span, 1024))};
  for (int above = 0; above <= std::max(16, ranks + 1); ++above)
    numbers.insert(parameter.least + above);
  std::erase_if(numbers, [&](auto one) { return one < parameter.least || one > parameter.most; });
  return numbers;
}

std::vector<std::string> values_for(const Parameter& parameter, Collective whole, int ranks,
                                    const Library& parts, Dice& dice) {
  std::vector<std::string> values;
  switch (parameter.kind) {
    case Parameter::Kind::choice:
      return {parameter.choices.begin(), parameter.choices.end()};
    case Parameter::Kind::size:
      return {"0",
              "1",
              "2",
              "3",
              "8",
              "24",
              "100",
              "1000",
              "1KiB",
              "8KiB",
              "1MiB",
              "4GiB",
              std::to_string(1 + dice.below(256)),
              std::to_string(parameter.most)};
    case Parameter::Kind::integer:
      for (const std::int64_t number : integers_for(parameter, ranks, dice))
        values.push_back(std::to_string(number));
      break;
    case Parameter::Kind::factors:
      values = {"auto", fmt::format("1x{}", ranks)};
      for (const int product : {ranks, ranks, ranks, ranks, ranks + 1, 1 + int(dice.below(ranks))})
        values.push_back(text_of(parameter, {.factors = dice.factors_of(product, 4)}));
      break;
    case Parameter::Kind::part:
      values.emplace_back(parameter::selected);
      for (const Algorithm* part : parts.usable(parameter.collective.value_or(whole)))
        values.emplace_back(part->name);
  }
  return values;
}

}  // namespace

Variants variants_of(const Algorithm& algorithm, Collective collective, int ranks,
                     const Library& parts, Dice& dice) {
  Variants variants;
  for (const std::string_view example : algorithm.examples)
    variants.examples.push_back(fmt::format("{},{}", algorithm.name, example));

  std::vector<std::vector<std::string>> settings;
  for (const Parameter& parameter : algorithm.parameters) {
    std::vector<std::string>& own = settings.emplace_back();
    for (const std::string& value : values_for(parameter, collective, ranks, parts, dice)) {
      own.push_back(fmt::format(",{}={}", parameter.name, value));
      variants.drawn.push_back(std::string(algorithm.name) + own.back());
    }
  }
  for (std::size_t left = settings.size() > 1 ? variants.drawn.size() : 0; left > 0; --left) {
    std::string& combination = variants.drawn.emplace_back(algorithm.name);
    for (const std::vector<std::string>& own : settings)
      combination += dice.among(own);
  }
  for (const Alias* alias : parts.aliases_of(algorithm, collective))
    variants.drawn.emplace_back(alias->name);
  dice.shuffle(variants.drawn);
  return variants;
}

std::vector<Count> sizes_in(const Choice& choice) {
  std::vector<Count> sizes;
  for (std::size_t index = 0; index < choice.values.size(); ++index) {
    const Value& value = choice.values[index];
    if (choice.algorithm->parameters[index].kind == Parameter::Kind::size && value.number > 0)
      sizes.push_back(value.number);
    if (value.part) std::ranges::copy(sizes_in(*value.part), std::back_inserter(sizes));
  }
  return sizes;
}

}  // namespace tutti::coll::verify
