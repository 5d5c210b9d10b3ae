#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scenario/option_table.hpp"
#include "tools/points/points.hpp"
#include "tools/tune/outcome.hpp"

namespace tutti::tools::tune {

// What may be chosen, and what it has to beat.
struct Terms {
  std::string format = "tutti";
  std::string selector;  // the built-in one that is the default
  std::vector<std::string> plugins;
  double margin = 0.1;    // the default stays unless it is slower by more than this
  int most_messages = 0;  // that a candidate sends for each rank; 0 for no limit

  // A call's time is the mean of so many, with nothing between them. With 0 it is that of a lone
  // call, and a winner must not lose in a loop either.
  int calls_in_a_row = 0;

  // See assumptions.hpp.
  bool assume_commutative = false;
  bool assume_valid_types = false;
  bool assume_same_types = false;
  bool on_gpus = false;
};

// Calls that a program made.
struct Use {
  coll::Count bytes = 0;
  std::uint64_t calls = 0;
  std::string algorithm;
};

// The tuning of one collective on one number of ranks: all that its outcome depends on.
struct Contest {
  coll::Collective collective = coll::Collective::barrier;
  std::vector<scenario::Options> clusters;  // with equally many ranks
  Terms terms;
  std::vector<coll::Count> sizes;  // ascending
  bool open_below = false;         // whether the first range goes on down to nothing
  bool open_above = false;
  std::vector<Use> uses;  // if a program's calls are tuned

  int ranks() const { return clusters.front().ranks; }
};

// Both throw InputError.
Effort effort_of(const Contest& contest);
Outcome hold(const Contest& contest);

}  // namespace tutti::tools::tune
