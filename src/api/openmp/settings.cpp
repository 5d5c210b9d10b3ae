#include "api/openmp/settings.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace tutti::openmp {
namespace {

// Takes the text up to the separator, and the separator.
std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::optional<int> to_number(std::string_view text, int least) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < least) return std::nullopt;
  return number;
}

std::optional<int> index_among(std::initializer_list<std::string_view> words,
                               std::string_view word) {
  const auto* const found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional<int>(found - words.begin());
}

std::optional<int> to_truth(std::string_view text) {
  return index_among({"false", "true"}, text);
}

std::optional<std::vector<int>> to_sizes(std::string_view text) {
  std::vector<int> sizes;
  while (!text.empty()) {
    const std::optional<int> size = to_number(take_part(text, ','), 1);
    if (!size) return std::nullopt;
    sizes.push_back(*size);
  }
  return sizes;
}

std::optional<Schedule> to_schedule(std::string_view text) {
  const bool is_monotonic = text.starts_with("monotonic:");
  if (is_monotonic || text.starts_with("nonmonotonic:")) take_part(text, ':');
  const auto kind = index_among({"static", "dynamic", "guided", "auto"}, take_part(text, ','));
  const std::optional<int> chunk = text.empty() ? 0 : to_number(text, 1);
  if (!kind || !chunk) return std::nullopt;
  return Schedule{static_cast<Schedule::Kind>(*kind + 1), is_monotonic,
                  static_cast<std::uint64_t>(*chunk)};
}

std::optional<std::size_t> to_stack_size(std::string_view text) {
  const std::optional<int> unit = index_among({"b", "k", "m", "g"}, text.substr(text.size() - 1));
  const std::optional<int> count = to_number(text.substr(0, text.size() - (unit ? 1 : 0)), 1);
  if (!count) return std::nullopt;
  return static_cast<std::size_t>(*count) << 10 * unit.value_or(1);
}

std::optional<int> to_binding(std::string_view text) {
  const std::string_view first = take_part(text, ',');
  return index_among({"false", "true", "primary", "close", "spread"},
                     first == "master" ? "primary" : first);
}

// Letter case and blanks mean nothing. All ranks would say the same, so only the first warns.
template <class Parse>
auto read_variable(const char* name, const char* expected, Parse parse)
    -> decltype(parse(std::string_view())) {
  const char* const value = std::getenv(name);
  std::string text;
  for (const unsigned char letter : std::string_view(value != nullptr ? value : "")) {
    if (std::isspace(letter) == 0) text.push_back(static_cast<char>(std::tolower(letter)));
  }
  if (text.empty()) return std::nullopt;
  auto result = parse(text);
  static auto& refused = *new std::set<std::string_view>;
  if (!result && refused.insert(name).second)
    std::fprintf(stderr, "tutti: warning: %s='%s' is ignored; it must be %s\n", name, value,
                 expected);
  return result;
}

std::optional<int> read_number(const char* name, int least) {
  return read_variable(name, least == 0 ? "a whole number" : "a positive number",
                       [=](std::string_view text) { return to_number(text, least); });
}

}  // namespace

Settings::Settings(const os::Threading::Setup& setup)
    : team_sizes(read_variable("OMP_NUM_THREADS", "a list of positive numbers", to_sizes)
                     .value_or(std::vector{setup.default_team})),
      thread_limit(
          std::min(read_number("OMP_THREAD_LIMIT", 1).value_or(most_threads), most_threads)),
      highest_priority(read_number("OMP_MAX_TASK_PRIORITY", 0).value_or(0)),
      binding(read_variable("OMP_PROC_BIND", "true, false, primary, close or spread", to_binding)
                  .value_or(std::getenv("OMP_PLACES") != nullptr ? 1 : 0)),
      stack_size(read_variable("OMP_STACKSIZE", "a size such as 64M", to_stack_size)
                     .value_or(setup.stack_size)) {
  const bool nests =
      read_variable("OMP_NESTED", "true or false", to_truth).value_or(team_sizes.size() > 1) != 0;
  controls.team_size = team_sizes.front();
  controls.active_levels = std::min(
      read_number("OMP_MAX_ACTIVE_LEVELS", 0).value_or(nests ? most_levels : 1), most_levels);
  controls.is_dynamic = read_variable("OMP_DYNAMIC", "true or false", to_truth).value_or(0) != 0;
  controls.schedule =
      read_variable("OMP_SCHEDULE", "a kind and perhaps a chunk, such as dynamic,4", to_schedule)
          .value_or(Schedule());
}

}  // namespace tutti::openmp
