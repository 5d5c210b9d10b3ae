#pragma once

#include <vector>

#include "kernel/vocabulary.hpp"

namespace tutti::drivers {

// Chooses a sample of a long exchange, such as an alltoall's: four runs of consecutive rounds,
// spread evenly over it. They are long enough to fill a usual window. The other rounds take no
// time, and the whole takes as much longer as it has more rounds.
class Thinning {
 public:
  static constexpr int runs = 4;
  static constexpr int run_length = 128;
  static constexpr int sampled_rounds = runs * run_length;

  Thinning(int ranks, int rounds) : rounds_(rounds), counts_(ranks) {}

  // Each counts the rank's next message.
  bool keeps_send(kernel::Rank rank) { return keeps(counts_[rank], counts_[rank].sends++); }
  bool keeps_receive(kernel::Rank rank) { return keeps(counts_[rank], counts_[rank].receives++); }

  // Whether the rank is in one of the runs.
  bool is_sampling(kernel::Rank rank) const { return counts_[rank].is_sampling; }

  double scale() const { return static_cast<double>(rounds_) / sampled_rounds; }

 private:
  struct Counts {
    int sends = 0;
    int receives = 0;
    bool is_sampling = false;
  };

  bool keeps(Counts& counts, int round) const {
    const int blocks_in_part = (rounds_ + run_length / 2) / run_length / runs;
    const int block = round / run_length;
    return counts.is_sampling =
               block % blocks_in_part == blocks_in_part / 2 && block / blocks_in_part < runs;
  }

  int rounds_;
  std::vector<Counts> counts_;
};

}  // namespace tutti::drivers
