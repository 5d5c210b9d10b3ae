#include "tools/tune/formats/library_families.hpp"

#include <algorithm>
#include <optional>

#include "coll/language/arithmetic.hpp"
#include "coll/registry/parameter_text.hpp"

namespace tutti::tools::tune {
namespace {

using coll::Collective;

// For the parts of compositions: from the best for short data to the best for long.
std::vector<std::string> parts_to_try(Collective part) {
  switch (part) {
    case Collective::allgather:
    case Collective::allgatherv:
      return {"bruck", "circulant", "ring"};
    case Collective::allreduce:
      return {"recursive_multiplying", "recursive_doubling", "rabenseifner", "circulant"};
    case Collective::bcast:
      return {"knomial", "binomial", "scatter_doubling_allgather", "circulant"};
    case Collective::gather:
    case Collective::scatter:
      return {"knomial", "binomial", "linear"};
    case Collective::reduce:
      return {"knomial", "binomial", "rabenseifner"};
    default:
      return {};
  }
}

std::vector<int> radices(int ranks) {
  std::vector<int> all{2, 3, 4, 5, 6, 8, 12, 16, 32, 64};
  std::erase_if(all, [&](int radix) { return !coll::is_power_of_two(radix) && ranks % radix > 0; });
  return all;
}

std::vector<int> numbers_to_try(const coll::Parameter& parameter, int ranks) {
  std::vector<int> numbers;
  if (parameter.name == "k") numbers = radices(ranks);
  if (parameter.name == "chains") numbers = {1, 2, 4, 8};
  if (parameter.name == "trees") numbers = {1, 2};
  if (parameter.name == "dimensions") numbers = {2, 3};
  if (parameter.name == "window" || parameter.name == "aggregation") numbers = {2, 8, 32, 128};
  std::erase_if(numbers,
                [&](int number) { return number < parameter.least || number > parameter.most; });
  return numbers;
}

// Rings and butterflies cut each rank's block, where trees cut the whole.
bool cuts_blocks(const coll::Algorithm& algorithm) {
  return algorithm.name == "ring" || algorithm.name == "swing_bandwidth";
}

// With no settings if it is best left alone.
Knob knob_for(const coll::Algorithm& algorithm, const coll::Parameter& parameter,
              Collective collective, int ranks) {
  const std::string key(parameter.name);
  const std::string usual = usual_value_of(parameter);
  switch (parameter.kind) {
    case coll::Parameter::Kind::integer:
      return number_knob(key, numbers_to_try(parameter, ranks), ranks, usual);
    case coll::Parameter::Kind::part:
      return knob(key, parts_to_try(parameter.collective.value_or(collective)), usual);
    case coll::Parameter::Kind::size: {
      const bool is_allgather = traits_of(collective).output == coll::Extent::each_rank;
      if (key != "segment" || is_allgather) return {};
      return segment_knob(usual, cuts_blocks(algorithm) ? ranks : 1);
    }
    case coll::Parameter::Kind::choice:
      if (key == "protocol") return knob(key, {"ll", "ll128", "simple"}, usual);
      if (key == "pace") return knob(key, {"at_once", "in_turn"}, usual);
      // In ascending order, all ranks write to the same one at once.
      if (std::ranges::count(parameter.choices, "ahead") > 0) return knob(key, {"ahead"}, usual);
      return {};
    default:
      return {};
  }
}

}  // namespace

std::vector<Family> library_families(const coll::Library& library, Collective collective, int ranks,
                                     bool on_gpus) {
  std::vector<Family> families;
  for (const coll::Algorithm* algorithm : library.usable(collective, on_gpus)) {
    // Its gain would be lost on sums of floating-point numbers, for which it falls back.
    const auto& needs = algorithm->restrictions;
    if (std::ranges::count(needs, coll::needs::associative.what, &coll::Restriction::what) > 0)
      continue;
    Family& family = families.emplace_back(Family{std::string(algorithm->name)});
    for (const coll::Parameter& parameter : algorithm->parameters) {
      Knob made = knob_for(*algorithm, parameter, collective, ranks);
      if (!made.settings.empty()) family.knobs.push_back(std::move(made));
    }
  }
  return families;
}

}  // namespace tutti::tools::tune
