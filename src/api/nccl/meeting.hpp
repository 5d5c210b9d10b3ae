#pragma once

#include <optional>

#include "api/nccl/communicator.hpp"
#include "api/nccl/notes.hpp"

namespace tutti::nccl {

// Which new communicator a GPU wants to be in, and where.
struct Wish {
  std::int32_t color = 0;  // or NCCL_SPLIT_NOCOLOR
  std::int32_t key = 0;
};

// GPUs meet to make communicators, although they may not know each other's ranks. Each leaves its
// wish among the run's shared numbers, and the last to come answers all. It takes no time.
//
// The note's context and sequence name the meeting. Gives an item that ends once `comm` is
// complete. Throws Error.
cuda::ItemRef meet(const CommunicatorRef& comm, kernel::Rank rank, const CallNote& note, Wish wish);

}  // namespace tutti::nccl
