#include "coll/registry/parameter_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/registry/collectives.hpp"

namespace tutti::coll {
namespace {

std::optional<std::int64_t> parse_natural(std::string_view text) {
  const std::optional<std::uint64_t> number = parse_whole_number(text);
  if (!number || !std::in_range<std::int64_t>(*number)) return {};
  return static_cast<std::int64_t>(*number);
}

}  // namespace

std::optional<Value> parse_value(const Parameter& parameter, std::string_view text) {
  const auto in_range = [&](std::optional<std::int64_t> number) {
    return number && *number >= parameter.least && *number <= parameter.most;
  };
  if (parameter.kind == Parameter::Kind::choice) {
    const auto found = std::ranges::find(parameter.choices, text);
    if (found == parameter.choices.end()) return {};
    return Value{found - parameter.choices.begin()};
  }
  if (parameter.kind == Parameter::Kind::factors) {
    Value value;
    if (text == "auto") return value;
    std::int64_t product = 1;
    for (const std::string_view piece : split_at_any(text, "x")) {
      const auto factor = parse_natural(piece);
      if (!in_range(factor) || !in_range(product *= *factor)) return {};
      value.factors.push_back(static_cast<int>(*factor));
    }
    if (std::ssize(value.factors) != std::ranges::count(text, 'x') + 1) return {};
    return value;
  }
  const auto number =
      parameter.kind == Parameter::Kind::size ? parse_bytes(text) : parse_natural(text);
  if (!in_range(number)) return {};
  return Value{*number};
}

std::string text_of(const Parameter& parameter, const Value& value) {
  std::string text;
  switch (parameter.kind) {
    case Parameter::Kind::integer:
      return std::to_string(value.number);
    case Parameter::Kind::size:
      return format_bytes(value.number);
    case Parameter::Kind::choice:
      return std::string(parameter.choices[value.number]);
    case Parameter::Kind::factors:
      for (const int factor : value.factors)
        text.append(text.empty() ? "" : "x").append(std::to_string(factor));
      return text.empty() ? "auto" : text;
    case Parameter::Kind::part:
      return value.part ? value.part->name : std::string(parameter::selected);
  }
  return text;
}

std::string usual_value_of(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::part) return std::string(parameter.usual_part);
  return text_of(parameter, Value{parameter.usual});
}

std::string range_of(const Parameter& parameter, Collective whole) {
  std::string text;
  switch (parameter.kind) {
    case Parameter::Kind::integer:
      return fmt::format("an integer from {} to {}", parameter.least, parameter.most);
    case Parameter::Kind::size:
      return fmt::format("a size up to {}", format_bytes(parameter.most));
    case Parameter::Kind::choice:
      for (const std::string_view choice : parameter.choices)
        text.append(text.empty() ? "" : " or ").append(choice);
      return text;
    case Parameter::Kind::factors:
      return fmt::format("auto, or factors such as 4x4x2 with a product up to {}", parameter.most);
    case Parameter::Kind::part:
      return fmt::format("an algorithm of {}, or selected",
                         name_of(parameter.collective.value_or(whole)));
  }
  return text;
}

}  // namespace tutti::coll
