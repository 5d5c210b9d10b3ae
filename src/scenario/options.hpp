#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace tutti::scenario {

inline constexpr int most_ranks = 1 << 22;
inline constexpr double forever = std::numeric_limits<double>::infinity();

// One of the programs of a run whose ranks are processes.
struct App {
  int ranks = 0;
  std::string path;

  // Its part of the run's command, which may be too long to go with the options.
  std::size_t first_word = 0;
  std::size_t words = 0;

  bool operator==(const App&) const = default;
};

using Apps = std::vector<App>;
using Texts = std::vector<std::string>;

// What the user asks of a run. Times are in seconds, and the date in seconds since 1970.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): they are in the order of the help
struct Options {
#define TUTTI_OPTION(type, member, usual, ...) type member = usual;
#include "options.def"
#undef TUTTI_OPTION

  // Only measured computation goes to workers. For so many ranks, each then costs memory and time
  // of its own, so a very large run must ask.
  bool may_use_workers(int count) const {
    constexpr int most_by_default = 4096;
    return compute != "none" && compute_from.empty() && count != 1 &&
           (workers > 1 || (workers == 0 && count <= most_by_default));
  }
};

}  // namespace tutti::scenario
