#include "base/input_error.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace tutti {
namespace {

bool same_letter(unsigned char a, unsigned char b) {
  return std::tolower(a) == std::tolower(b);
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t replaced = diagonal + (same_letter(letter, to[i]) ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replaced, row[i] + 1, row[i + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

const std::string* near_miss(std::string_view given, const std::vector<std::string>& choices) {
  constexpr std::size_t longest_name = 200;
  if (given.size() > longest_name) return nullptr;
  const std::string* nearest = nullptr;
  // A flag of one letter is one step from any other.
  const bool is_one_letter = given.size() == 2 && given[0] == '-';
  std::size_t limit = is_one_letter ? 1 : given.size() / 3 + 2;
  for (const std::string& choice : choices) {
    const std::size_t distance = edit_distance(given, choice);
    if (distance >= limit) continue;
    limit = distance;
    nearest = &choice;
  }
  return nearest;
}

std::string offer_choices(std::string_view given, const std::vector<std::string>& choices) {
  const std::string* nearest = near_miss(given, choices);
  std::string text =
      nearest ? fmt::format("did you mean '{}'? Choose from", *nearest) : "choose from";
  const char* separator = ": ";
  for (const std::string& choice : choices)
    text.append(std::exchange(separator, ", ")).append(choice);
  return text;
}

}  // namespace tutti
