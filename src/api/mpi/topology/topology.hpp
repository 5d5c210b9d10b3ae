#pragma once

#include "api/mpi/communicator.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/ref.hpp"

namespace tutti::mpi {

// How one rank sees a communicator's layout. It never changes, so duplicates share it.
class Topology : public Object {
 public:
  enum class Kind : std::uint8_t { cartesian, graph, distributed_graph };

  virtual Kind kind() const = 0;
  virtual Neighbours neighbours() const = 0;
};

// Fails unless the communicator has a topology of type T.
template <class T>
const T& topology_of(const Communicator& comm) {
  const auto* topology = dynamic_cast<const T*>(comm.topology());
  if (!topology) {
    fail(ErrorClass::topology, "the communicator was not made by {}", T::constructor);
  }
  return *topology;
}

// The first `size` ranks of `comm` as a new communicator. Ranks are never reordered.
Ref<Communicator> first_ranks(Communicator& comm, int size);

// What this rank would be there.
std::optional<int> rank_among_first(const Communicator& comm, int size);

}  // namespace tutti::mpi
