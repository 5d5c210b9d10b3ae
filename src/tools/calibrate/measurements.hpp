#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "machine/setting.hpp"

namespace tutti::tools {

enum class Traffic : std::uint8_t {
  // Between rank 0 and one other
  quickest,  // the best of many single trips on idle links, with a short answer
  pingpong,
  stream,
  swap,
  window,

  // Among all ranks
  streams,
  swaps,
  ring
};

inline constexpr std::array<std::string_view, 8> traffic_names = {
    "quickest", "pingpong", "stream", "swap", "window", "streams", "swaps", "ring"};

constexpr bool is_among_all(Traffic traffic) {
  return traffic >= Traffic::streams;
}

// The messages that osu_bw starts at once.
inline constexpr int window_size = 64;

struct Experiment {
  Traffic traffic = Traffic::pingpong;
  int distance = 1;  // between the ranks that talk
  std::int64_t bytes = 0;
  int rounds = 1;
  double seconds = 0;  // for all rounds
};

struct Measurements {
  std::vector<Experiment> experiments;
  std::vector<std::string> hosts;         // by rank; none if they are simply two hosts
  std::vector<machine::Setting> figures;  // parameters of the model that were measured directly
};

// Adds a file of the probe, osu_latency, osu_bw, IMB's PingPong or NetPIPE. Gives a note on the
// lines with figures that it left out, if any. Throws InputError.
std::string read_measurements(const std::string& path, Measurements& all);

}  // namespace tutti::tools
