#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

// The native model: see docs/native-model.md.
namespace tutti::model {

inline constexpr double longest_model_time = 1;

struct NativeModel {
#define TUTTI_PARAMETER(name, unit, usual, meaning, ...) double name = usual;
#include "model/parameters.def"
#undef TUTTI_PARAMETER

  std::string technology;  // whose figures these start from, if any
  std::string library;     // likewise
  std::string gpu;         // likewise
  std::string selector = "auto";
  std::vector<std::string> selectors;  // of all the library's known versions

  std::optional<double> expected_error;
  bool is_calibrated = false;  // the platform itself states that error
};

// A limit is a rate, or 0 for none.
enum class Unit : std::uint8_t {
  bytes,
  time,
  rate,
  limit,
  fraction,
  factor,
  whole,
  flag,
  progress
};

struct Parameter {
  std::string_view name;
  double NativeModel::*value;
  Unit unit;
  std::string_view meaning;

  // A calibration stays between these bounds. `spread` is the factor by which one machine in three
  // differs from the usual value; with 0 the parameter is not fitted.
  double least = 0;
  double most = 0;
  double spread = 0;

  bool is_for_gpus() const { return name.starts_with("gpu_"); }
};

std::span<const Parameter> parameters();

// The parameters alone. Each value is written as a platform file would give it.
Listing describe(const NativeModel& model);

// The table of the manual, in Markdown.
std::string parameter_table();

Model model_of(const NativeModel& model);

}  // namespace tutti::model
