#include "tools/sweep/placeholders.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.hpp"

namespace tutti::tools {
namespace {

std::optional<std::uint64_t> value_of_name(std::string_view name, int ranks) {
  if (name == "n") return ranks;
  if (name == "x2" || name == "y2") return grid_sides(ranks, 2)[name[0] - 'x'];
  if (name == "x3" || name == "y3" || name == "z3") return grid_sides(ranks, 3)[name[0] - 'x'];
  return std::nullopt;
}

// Of what stands between the braces.
std::optional<std::uint64_t> value_of_placeholder(std::string_view text, int ranks) {
  constexpr std::uint64_t largest_factor = 1'000'000'000'000;
  const std::size_t star = text.find('*');
  if (star == std::string_view::npos) return value_of_name(text, ranks);
  std::string_view name = text.substr(0, star);
  std::string_view number = text.substr(star + 1);
  if (parse_whole_number(name)) std::swap(name, number);
  const std::optional<std::uint64_t> value = value_of_name(name, ranks);
  const std::optional<std::uint64_t> factor = parse_whole_number(number);
  if (!value || !factor || *factor > largest_factor) return std::nullopt;
  return *value * *factor;
}

std::string filled_in(std::string_view word, int ranks) {
  std::string text;
  for (std::size_t close = 0; (close = word.find('}')) != std::string_view::npos;) {
    const std::size_t open = word.rfind('{', close);
    const std::string_view before = word.substr(0, open);
    const std::optional<std::uint64_t> value =
        open == std::string_view::npos || before.ends_with('$')
            ? std::nullopt
            : value_of_placeholder(word.substr(open + 1, close - open - 1), ranks);
    if (!value) {
      text += word.substr(0, close + 1);
    } else if (before.ends_with('{') && word.substr(close).starts_with("}}")) {
      text.append(before).append(word.substr(open + 1, close - open));
      ++close;
    } else {
      text.append(before).append(std::to_string(*value));
    }
    word.remove_prefix(close + 1);
  }
  return text.append(word);
}

}  // namespace

std::vector<int> grid_sides(int ranks, int dimensions) {
  if (dimensions == 1) return {ranks};
  std::vector<int> best;
  for (int side = 1; std::pow(side, dimensions) <= ranks; ++side) {
    if (ranks % side != 0) continue;
    std::vector<int> sides = grid_sides(ranks / side, dimensions - 1);
    if (sides.back() < side) continue;
    sides.push_back(side);
    if (best.empty() || sides.front() - side <= best.front() - best.back()) best = std::move(sides);
  }
  return best;
}

std::vector<std::string> fill_in(std::vector<std::string> words, int ranks) {
  for (std::string& word : words)
    word = filled_in(word, ranks);
  return words;
}

}  // namespace tutti::tools
