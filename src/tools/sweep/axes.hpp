#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scenario/option_table.hpp"

namespace tutti::tools {

// One thing that a sweep varies, besides the rank count.
struct Axis {
  enum class Kind : std::uint8_t { platform, setting, selector, algorithm };

  void apply(const std::string& value, scenario::Options& options) const;

  Kind kind;
  std::string name;
  std::vector<std::string> values;
};

// As they were typed, each a list with commas.
struct SweptLists {
  std::vector<std::string> platforms;
  std::vector<std::string> settings;  // KEY=VALUE,...; a value with commas stands in brackets
  std::vector<std::string> selectors;
  std::vector<std::string> algorithms;  // COLLECTIVE=NAME[,KEY=VALUE...],... or COLLECTIVE=all
};

// Lists for the same thing are joined, and no value comes twice. Throws InputError.
std::vector<Axis> axes_of(const SweptLists& lists, const std::vector<std::string>& plugins);

}  // namespace tutti::tools
