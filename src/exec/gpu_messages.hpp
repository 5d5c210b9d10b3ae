#pragma once

#include "coll/language/call.hpp"
#include "exec/channel.hpp"

// What GPUs post at their ranks' ports. A progress task that waits for it gives its gpu_token().
namespace tutti::exec {

// The schedule, after the start of the kernel that runs it.
coll::Schedule in_kernel(const coll::Call& call, coll::Schedule schedule);

// A send is complete at once if what takes time fits into the receiver's buffer.
kernel::SendMode gpu_send_mode(std::uint64_t bytes);

// NCCL's point-to-point messages, between two of the channel's `size` members. They match in order,
// on the communicator's own context.
kernel::Send gpu_send(const Channel& channel, int size, int from, int to, kernel::Region data);
kernel::Receive gpu_receive(const Channel& channel, int from, int to, kernel::Region data);

// These two need no receive, and move no data. Either end of a copy may be kernel::host_memory.
kernel::Send gpu_pause(kernel::Rank rank, sim::Time duration);
kernel::Send gpu_copy(kernel::Rank rank, kernel::GpuEnds ends, std::uint64_t bytes);

}  // namespace tutti::exec
