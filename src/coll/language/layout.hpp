#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "coll/language/call.hpp"

namespace tutti::coll {

// A communicator's ranks, divided into parts that are numbered in the order of their lowest ranks.
class Partition {
 public:
  Partition(const std::vector<Place>& places, std::uint32_t Place::*level);

  int size() const { return static_cast<int>(starts_.size()) - 1; }
  int part_of(int rank) const { return part_of_[rank]; }

  // In ascending order.
  std::span<const int> members(int part) const {
    return {members_.data() + starts_[part], members_.data() + starts_[part + 1]};
  }
  int size_of(int part) const { return starts_[part + 1] - starts_[part]; }
  int leader(int part) const { return members_[starts_[part]]; }

  // Where a rank stands among the members of its part.
  int local_index(int rank) const { return local_index_[rank]; }

  // How many ranks the parts before this one have.
  int ranks_before(int part) const { return starts_[part]; }

  int largest() const { return largest_; }
  bool equal() const { return std::int64_t{largest_} * size() == starts_.back(); }

  // Whether each part is a run of consecutive ranks.
  bool consecutive() const { return consecutive_; }

 private:
  std::vector<int> part_of_;
  std::vector<int> local_index_;
  std::vector<int> members_;
  std::vector<int> starts_;
  int largest_ = 0;
  bool consecutive_ = true;
};

// The GPUs of each node, as far as algorithms go by them. Bandwidths are in bytes per second.
struct GpuNode {
  int count = 0;
  int rails = 1;       // equal shares of the NICs, each for an equal run of the GPUs
  int capability = 0;  // CUDA's, times ten
  bool has_nvlink = true;
  bool is_mesh = false;  // NVLink joins each pair, with no switch
  double bandwidth = 0;  // of one GPU to the others
  double rail_bandwidth = 0;

  bool can_multicast() const { return has_nvlink && !is_mesh && capability >= 90; }
};

// Where a communicator's ranks run.
class Layout {
 public:
  explicit Layout(const std::vector<Place>& places, std::vector<int> torus = {}, GpuNode gpus = {});

  const Partition& nodes() const { return nodes_; }
  const Partition& leaves() const { return leaves_; }
  const Partition& groups() const { return groups_; }

  // The nodes' numbers divided by leaf, those parts by group, and last all groups as one part.
  std::span<const Partition> above_nodes() const { return above_nodes_; }

  // The sides of the torus that the ranks form, the fastest-changing coordinate first. Empty unless
  // their product is the number of ranks.
  std::span<const int> torus() const { return torus_; }

  const GpuNode& gpus() const { return gpus_; }

 private:
  Partition nodes_;
  Partition leaves_;
  Partition groups_;
  std::vector<Partition> above_nodes_;
  std::vector<int> torus_;
  GpuNode gpus_;
};

}  // namespace tutti::coll
