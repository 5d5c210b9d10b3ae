#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "model/model.hpp"

// The native model: see docs/accuracy.md.
namespace tutti::model {

inline constexpr double longest_model_time = 1;

struct NativeModel {
#define TUTTI_PARAMETER(name, unit, usual, meaning) double name = usual;
#include "model/parameters.def"
#undef TUTTI_PARAMETER
};

enum class Unit : std::uint8_t { bytes, time, rate, fraction, whole, progress };

struct Parameter {
  std::string_view name;
  double NativeModel::*value;
  Unit unit;
  std::string_view meaning;
};

std::span<const Parameter> parameters();

// Each value is written as a platform file would give it.
Listing describe(const NativeModel& model);

// The table of the manual, in Markdown.
std::string parameter_table();

Model model_of(const NativeModel& model);

}  // namespace tutti::model
