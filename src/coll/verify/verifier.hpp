#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "coll/chooser.hpp"

namespace tutti::coll::verify {

inline constexpr int most_ranks = 1024;

// An algorithm to verify.
struct Subject {
  Collective collective = Collective::barrier;
  std::string choice;          // NAME[,KEY=VALUE...]
  bool with_variants = false;  // also with other values of its parameters
  bool thorough = true;        // or else on a sample of the cases
};

struct Finding {
  std::uint64_t proved = 0;          // cases
  std::optional<Count> cut_short;    // bytes of a block, past which its schedules grew too long
  std::optional<std::string> fault;  // with the fewest ranks
};

// What an algorithm may use before it is stopped and called wrong.
struct Limits {
  std::chrono::seconds between_steps{10};
  std::int64_t memory = std::int64_t{2} << 30;  // bytes, and more for many ranks
};

// Proves, for each case of coverage.hpp, that every unit ends where MPI says; that each
// contribution is reduced once, in order for a non-commutative op, and alike on all ranks of an
// allreduce; that it cannot deadlock; and that no buffer is touched while it is in flight. Gives a
// finding for each subject.
//
// Each subject runs in a process of its own, on all cores. Throws InputError for a wrong choice.
std::vector<Finding> verify(const std::vector<Subject>& subjects, std::vector<int> rank_counts,
                            Chooser& chooser, Limits limits = {});

}  // namespace tutti::coll::verify
