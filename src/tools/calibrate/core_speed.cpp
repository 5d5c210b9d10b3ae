#include "tools/calibrate/core_speed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "tools/calibrate/probe/mix.h"

namespace tutti::calibrate {

machine::Setting core_speed(double seconds) {
  const auto now = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  };
  return {"nodes.core_speed", fmt::format("{:.3g}", time_mix(now) / seconds), "the probe"};
}

}  // namespace tutti::calibrate
