#pragma once

// What a tuning found. Sizes are those of `tutti bench`: one block, in bytes.

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "coll/language/call.hpp"
#include "scenario/options.hpp"

namespace tutti::tools::tune {

inline constexpr coll::Count endless = std::numeric_limits<coll::Count>::max();

struct Finisher {
  std::string algorithm;  // NAME[,KEY=VALUE...]
  double seconds = 0;     // over several platforms, a mean
};

// One size that was tried.
struct Heat {
  coll::Count bytes = 0;
  Finisher by_default;
  Finisher chosen;                  // the same if the default stays
  std::vector<Finisher> finishers;  // each algorithm at its best, unless pruned; fastest first

  double gain() const { return chosen.seconds > 0 ? by_default.seconds / chosen.seconds : 1; }
};

// The sizes from `from` up to, but not including, `to`.
struct Range {
  coll::Count from = 0;
  coll::Count to = endless;
  std::string algorithm;  // empty where the default stays
};

// The time that a program's calls take.
struct Bill {
  double as_run = 0;
  double by_default = 0;
  double tuned = 0;
};

// What an option that was not given would gain over the rules, at the size where it gains most.
struct Prospect {
  std::string option;
  double gain = 1;
};

// One collective on one number of ranks.
struct Outcome {
  coll::Collective collective = coll::Collective::barrier;
  int ranks = 0;
  int fewest_ranks = 0;  // the rules serve communicators from this size
  int most_ranks = 0;    // to this one
  std::vector<Heat> heats;
  std::vector<Range> ranges;  // ascending; the default has the gaps too
  Bill bill;                  // zero unless a program's calls were tuned
  std::vector<Prospect> prospects;
};

struct Tuning {
  std::string format;    // "tutti", "openmpi", "mpich" or "nccl"
  std::string selector;  // the built-in one that is the default
  std::vector<std::string> platforms;
  double margin = 0;
  scenario::Options cluster;      // the first of them
  std::vector<Outcome> outcomes;  // by collective, then by ranks
  std::optional<Bill> program;    // its whole run
  std::string instructions;       // how to switch the file on
};

}  // namespace tutti::tools::tune
