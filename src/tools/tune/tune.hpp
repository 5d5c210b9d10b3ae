#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/points/runner.hpp"
#include "tools/tune/contest.hpp"

namespace tutti::tools::tune {

// Times any number of ranks, this still fits in 64 bits.
inline constexpr coll::Count largest_size = coll::Count{1} << 38;

struct TuneOptions {
  scenario::Options cluster;  // but for its ranks and platform
  std::vector<int> ranks;
  std::vector<std::string> platforms;    // none for the built-in cluster
  std::vector<std::string> collectives;  // none for all
  std::optional<coll::Count> min_size;
  std::optional<coll::Count> max_size;
  Terms terms;
  std::string profile;  // a run's JSON, whose calls alone are tuned
  std::string output;
};

// Writes the rule file. If any contest fails, it says why, writes no file and gives nothing. Throws
// InputError.
std::optional<Tuning> tune(const TuneOptions& options, Runner& runner);

// What the assumptions that were not made would gain; empty if none would.
std::string prospects_text(const Tuning& tuning);

// Each range's winner and gain.
std::string to_text(const Outcome& outcome);

// Those of all outcomes, and how to use the file.
std::string to_text(const Tuning& tuning);

}  // namespace tutti::tools::tune
