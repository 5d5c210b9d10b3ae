#pragma once

#include <optional>

namespace tutti::machine {

// What a node draws, in watts. Once any core computes, it rises in a line from `base` to `busy`.
struct Power {
  double idle = 0;
  double busy = 0;
  std::optional<double> base;  // without it, `idle`

  // `load` is the share of its cores that compute.
  double watts_at(double load) const {
    const double start = base.value_or(idle);
    return load > 0 ? start + load * (busy - start) : idle;
  }

  bool operator==(const Power&) const = default;
};

}  // namespace tutti::machine
