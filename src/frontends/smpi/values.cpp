#include "frontends/smpi/values.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::smpi {
namespace {

// Each message looks its size up in such a list.
constexpr std::size_t most_sizes = 1000;

std::vector<std::string_view> entries_of(std::string_view text) {
  std::vector<std::string_view> entries = split(text, ';');
  std::erase(entries, "");
  if (entries.size() > most_sizes) throw InputError("a list has at most {} sizes", most_sizes);
  return entries;
}

double parse_factor(std::string_view text) {
  return parse_between(text, 0, 1e9);
}

// A fitted line may start below zero, or fall.
double parse_signed_seconds(std::string_view text) {
  if (text.starts_with('-')) return -parse_latency(text.substr(1));
  return parse_latency(text);
}

}  // namespace

bool parse_switch(std::string_view text) {
  for (const char* word : {"yes", "on", "true", "1"})
    if (same_but_for_case(text, word)) return true;
  for (const char* word : {"no", "off", "false", "0"})
    if (same_but_for_case(text, word)) return false;
  throw InputError("write yes or no");
}

std::uint64_t parse_count(std::string_view text) {
  return static_cast<std::uint64_t>(parse_between(text, 0, 1e15));
}

FactorsBySize parse_factors(std::string_view text) {
  if (text.find(':') == text.npos) return {{0, parse_factor(text)}};
  FactorsBySize factors;
  for (const std::string_view entry : entries_of(text)) {
    const std::vector<std::string_view> fields = split(entry, ':');
    if (fields.size() != 2)
      throw InputError("{} is not SIZE:FACTOR; write a list like 0:1.5;65536:0.9", quote(entry));
    factors[parse_count(fields[0])] = parse_factor(fields[1]);
  }
  return factors;
}

kernel::CallCost parse_call_cost(std::string_view text) {
  kernel::CallCost cost;
  for (const std::string_view entry : entries_of(text)) {
    const std::vector<std::string_view> fields = split(entry, ':');
    if (fields.size() < 3) {
      throw InputError(
          "{} is not SIZE:SECONDS:SECONDS_PER_BYTE; write a list like 0:1e-6:1e-10;65536:0:0",
          quote(entry));
    }
    cost.push_back(
        {parse_count(fields[0]), parse_signed_seconds(fields[1]), parse_signed_seconds(fields[2])});
  }
  std::ranges::stable_sort(cost, {}, &kernel::CostStep::above);
  const auto is_free = [](const kernel::CostStep& step) {
    return step.seconds == 0 && step.seconds_per_byte == 0;
  };
  if (std::ranges::all_of(cost, is_free)) cost.clear();
  return cost;
}

}  // namespace tutti::smpi
