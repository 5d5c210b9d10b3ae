#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "coll/language/buffer.hpp"
#include "coll/language/peers.hpp"

namespace tutti::coll {

enum class Collective : std::uint8_t {
  allgather,
  allgatherv,
  allreduce,
  alltoall,
  alltoallv,
  alltoallw,
  barrier,
  bcast,
  exscan,
  gather,
  gatherv,
  neighbor_allgather,
  neighbor_allgatherv,
  neighbor_alltoall,
  neighbor_alltoallv,
  neighbor_alltoallw,
  reduce,
  reduce_scatter,
  reduce_scatter_block,
  scan,
  scatter,
  scatterv,
};

// Where a rank runs. Equal numbers mean the same node, the same nearest switch, the same group.
struct Place {
  std::uint32_t node = 0;
  std::uint32_t leaf = 0;
  std::uint32_t group = 0;
};

class Layout;

// What lies around a communicator. It is worked out only if an algorithm asks. Ranks are the
// communicator's.
class Surroundings {
 public:
  static constexpr int no_neighbor = -1;

  virtual ~Surroundings() = default;

  // One copy serves all ranks.
  virtual const Layout& layout() const = 0;

  // The virtual topology. Unless knows_whole_graph(), a rank may ask only about itself.
  virtual bool knows_whole_graph() const = 0;
  virtual bool is_cartesian() const = 0;
  virtual std::vector<int> sources(int rank) const = 0;
  virtual std::vector<int> destinations(int rank) const = 0;
};

// One rank's call of a collective, with datatypes and MPI_IN_PLACE taken out of it.
//
// A buffer that MPI divides has a block for each rank or neighbour, and any other is one block; one
// that this rank does not have is no block. Only the v and w forms have listed blocks, and those of
// reduce_scatter adjoin. A broadcast has only an output. The input of an allreduce or allgather may
// be the very memory that it is copied to, so it is read by that one copy alone.
struct Call {
  Collective collective = Collective::barrier;
  Peers peers;
  int root = 0;
  Blocks input;
  Blocks output;
  Count unit_bytes = 1;
  const Surroundings* surroundings = nullptr;

  // What selectors and restrictions ask about.
  bool commutative = true;
  bool associative = true;  // to the last bit, as floating point is not and a user's op may not be
  bool builtin_op = true;
  bool builtin_type = true;  // of a reduction; elsewhere ranks' types may differ
  bool in_place = false;     // only where all ranks must say so
  bool blocking = true;
  bool few_elements = false;  // a broadcast of fewer basic elements than ranks, but no fewer bytes
  bool on_gpus = false;
  bool reducible_in_switch = true;  // NVLS has no products, and only some types
};

}  // namespace tutti::coll
