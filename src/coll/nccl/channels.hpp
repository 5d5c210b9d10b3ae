#pragma once

// NCCL cuts a collective among channels, each a thread block with a ring or tree of its own. Those
// that take the same way through the machine are one strand here.

#include "base/gpu_manner.hpp"
#include "coll/language/layout.hpp"

namespace tutti::coll::nccl {

// What NCCL's search of a node finds for a communicator. Bandwidths are in GB/s, as NCCL has them.
struct Graph {
  explicit Graph(const Layout& layout);

  int rails = 1;  // in use
  int paths = 1;  // of equal bandwidth, which all fit at once
  double path_bandwidth = 0;
  double node_bandwidth = 0;  // what the search credits a GPU's links to the others with
  int channels = 1;           // that run
};

// One way through all the GPUs of a communicator, node after node.
class Way {
 public:
  // How many there are: one for each rail, or those that load all the links of a mesh alike.
  static int count(const Layout& layout);

  // The layout must outlive it.
  Way(const Layout& layout, int index) : layout_(&layout), index_(index), count_(count(layout)) {}

  // The rank at which it enters a node.
  int head(int node) const { return rank_in(node, 0); }

  int place_in_ring(int rank) const;

  // In its order: all ranks, those of this rank's node, and the heads of all nodes.
  Peers ring(const Peers& all) const;
  Peers chain(const Peers& all) const;
  Peers heads(const Peers& all) const;

 private:
  int rank_in(int node, int place) const;
  int place_of(int rank) const;

  const Layout* layout_;
  int index_;
  int count_;
};

// A short call gets so few of them that each has `least_bytes`.
int channels_for(Count bytes, Count least_bytes, int channels);

// The bytes of a chunk that one channel sends down a pipeline of so many hops.
Count chunk_for(Count channel_bytes, GpuProtocol protocol, int hops);

// How one message travels in a communicator of so many ranks.
GpuManner point_to_point(Count bytes, int ranks);

}  // namespace tutti::coll::nccl
