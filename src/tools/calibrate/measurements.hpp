#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coll/language/call.hpp"
#include "machine/setting.hpp"

namespace tutti::calibrate {

// What the ranks do in one round.
enum class Pattern : std::uint8_t {
  // Between rank 0 and one other
  quickest,  // the best of many single trips on idle links, with a short answer
  pingpong,
  stream,
  swap,
  window,  // many messages at once, and a short answer
  windows_both_ways,

  // Between all pairs at once
  pingpongs,
  streams,
  swaps,
  windows,

  // Among all ranks
  ring,
  neighbours,  // to and from both neighbours in the ring
  strangers,   // the same in a shuffled ring
  collective
};

inline constexpr std::array<std::string_view, 14> pattern_names = {
    "quickest", "pingpong", "stream",  "swap", "window",     "windows_both_ways", "pingpongs",
    "streams",  "swaps",    "windows", "ring", "neighbours", "strangers",         "collective"};

constexpr bool is_of_one_pair(Pattern pattern) {
  return pattern < Pattern::pingpongs;
}

inline constexpr int most_ranks = 1 << 20;
inline constexpr double largest_message = 1L << 40;

// Where the ranks of a benchmark ran. They fill the nodes in blocks, unless `hosts` says otherwise.
struct Job {
  int ranks = 2;
  int ranks_per_node = 1;
  std::vector<std::string> hosts;  // by rank

  // For two ranks that have a node to themselves: the core of the second. See levels.hpp.
  std::uint32_t second_core = 0;

  bool on_gpus = false;  // each rank is one, and calls NCCL

  int nodes() const;
  bool share_a_node(int one, int other) const;
  bool is_pair_inside_node() const { return ranks == 2 && nodes() == 1; }

  auto operator<=>(const Job&) const = default;  // NOLINT(modernize-use-nullptr)
};

// One line of a benchmark's table, but for its size and time.
struct Experiment {
  Pattern pattern = Pattern::pingpong;
  Job job;
  int distance = 1;  // between the ranks that talk
  int window = 64;   // messages

  coll::Collective collective = coll::Collective::barrier;
  std::string algorithm;    // empty if the library chose
  bool takes_mean = false;  // over the ranks, in place of the slowest one's time

  // The pattern's, or the collective's.
  std::string_view name() const;

  // Such as "allreduce on 2 nodes of 32 ranks".
  std::string title() const;

  auto operator<=>(const Experiment&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Sample {
  std::int64_t bytes = 0;
  double seconds = 0;  // of one round; for a ping-pong, of one way
  int rounds = 1;      // in a row, of which `seconds` is the mean
};

// The samples of one experiment in one file.
struct Series {
  std::string file;
  Experiment experiment;
  std::vector<Sample> samples;

  // The least time of any sample.
  double latency() const;
};

struct Measurements {
  std::vector<Series> series;

  // Keys of a platform, as --set takes them.
  std::vector<machine::Setting> figures;  // which were measured, and so replace the skeleton's
  std::vector<machine::Setting> hints;    // which serve only where the skeleton says nothing

  std::optional<double> mix_seconds;  // of the fixed mix of computation; see core_speed.hpp

  std::size_t sample_count() const;

  // Where an experiment was made several times, each size keeps its median, under the first file.
  void merge_repeats();
};

}  // namespace tutti::calibrate
