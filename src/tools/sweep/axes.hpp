#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "scenario/option_table.hpp"

namespace tutti::tools {

// One thing that a sweep varies, besides the rank count.
struct Axis {
  enum class Kind : std::uint8_t {
    platform,
    setting,
    selector,
    algorithm,
    ranks_per_host,
    placement,
    core_speed
  };

  void apply(const std::string& value, scenario::Options& options) const;

  Kind kind;
  std::string name;
  std::vector<std::string> values;
  std::set<std::string> inner_values;  // the figures that lie between two others in the same unit
};

// As they were typed, each a list with commas.
struct SweptLists {
  std::vector<std::string> platforms;
  std::vector<std::string> settings;  // KEY=VALUE,...; a value with commas stands in brackets
  std::vector<std::string> selectors;
  std::vector<std::string> algorithms;  // COLLECTIVE=NAME[,KEY=VALUE...],... or COLLECTIVE=all
  std::vector<std::string> ranks_per_host;
  std::vector<std::string> placements;
  std::vector<std::string> core_speeds;
};

// Lists for the same thing are joined, and no value comes twice. A lone value of the last three
// makes no axis, but goes into the options that all points share. Throws InputError.
std::vector<Axis> axes_of(const SweptLists& lists, scenario::Options& shared);

}  // namespace tutti::tools
