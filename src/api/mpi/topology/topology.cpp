#include "api/mpi/topology/topology.hpp"

#include "api/mpi/comm/creation.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

void check_fits(const Communicator& comm, int size) {
  require_intra(comm);
  if (size > comm.size()) {
    fail(ErrorClass::arg, "the topology needs {} ranks, but the communicator has {}", size,
         comm.size());
  }
}

}  // namespace

std::optional<int> rank_among_first(const Communicator& comm, int size) {
  check_fits(comm, size);
  return comm.rank() < size ? std::optional(comm.rank()) : std::nullopt;
}

Ref<Communicator> first_ranks(Communicator& comm, int size) {
  check_fits(comm, size);
  if (size == comm.size()) return create(comm, *comm.group());
  if (size == 0) return create(comm, *Group::of({}));
  const RankRange first[] = {{0, size - 1, 1}};
  return create(comm, *include(comm.process().job().groups(), *comm.group(), first));
}

}  // namespace tutti::mpi
