#pragma once

#include <vector>

#include "api/nccl/communicator.hpp"
#include "api/nccl/notes.hpp"

namespace tutti::nccl {

// A call that communicates, with arguments that have been checked.
struct Transfer {
  CommunicatorRef comm;
  CallNote note;  // it gets its id and sequence each time that it is queued
  const void* from = nullptr;
  void* to = nullptr;
  Factor factor;  // of a scaled sum

  ncclDataType_t type() const { return static_cast<ncclDataType_t>(note.manner.type); }
  ncclRedOp_t op() const { return static_cast<ncclRedOp_t>(note.manner.op); }
  bool reduces() const { return note.manner.op != Manner::no_op; }

  // Of a collective.
  coll::Call call() const;
};

// One kernel of NCCL's: the transfers that one GPU has in a group. They advance together.
// `last_id` is their rank's, and outlives the work.
cuda::Work launch(std::vector<Transfer> transfers, std::uint64_t& last_id);

}  // namespace tutti::nccl
