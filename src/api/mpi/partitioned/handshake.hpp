#pragma once

// What a partitioned send and its receive share.

#include <cstdint>

#include "api/mpi/communicator.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {

// A sender tells its receiver this once, when its request is made. That matches the two.
struct Handshake {
  kernel::ContextId context = 0;  // of the partitions, each with its number as the tag
  int partitions = 0;
  std::int64_t bytes_each = 0;
};

// It must not match a message of the program or of a collective, so its tag is made negative. The
// two largest wrap round to tags that a communicator reaches only after 2^30 collectives.
inline kernel::Envelope handshake_envelope(const Communicator& comm, int source, int tag) {
  const std::int64_t below_all_others = std::int64_t{kernel::standing_tag} - 1 - tag;
  return {kernel::collective_context(comm.context()), source,
          static_cast<std::int32_t>(below_all_others)};
}

inline kernel::Region region_of(const Handshake& handshake) {
  return {reinterpret_cast<kernel::Address>(&handshake), sizeof handshake};
}

inline void check_partition(int partition, int partitions) {
  if (partition >= 0 && partition < partitions) return;
  fail(ErrorClass::arg, "partition {} does not exist: the request has {}, counted from 0",
       partition, partitions);
}

}  // namespace tutti::mpi
