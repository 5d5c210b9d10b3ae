#pragma once

#include <algorithm>

#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

struct MscclName {
  std::string_view name;
  Collective collective;
};

// The first name of a collective is the one to write.
inline constexpr MscclName msccl_names[] = {{"allgather", Collective::allgather},
                                            {"allreduce", Collective::allreduce},
                                            {"alltoall", Collective::alltoall},
                                            {"broadcast", Collective::bcast},
                                            {"gather", Collective::gather},
                                            {"reduce", Collective::reduce},
                                            {"reducescatter", Collective::reduce_scatter_block},
                                            {"reduce_scatter", Collective::reduce_scatter_block},
                                            {"scatter", Collective::scatter}};

// How many blocks the input has at the root.
inline int input_blocks(const StoredSchedule& schedule) {
  const Extent extent = traits_of(schedule.collective).input;
  return extent == Extent::each_rank || extent == Extent::each_rank_at_root ? schedule.size() : 1;
}

inline int output_blocks(const StoredSchedule& schedule) {
  return static_cast<int>(schedule.whole(schedule.root, Area::output).count / schedule.chunks);
}

// MSCCL counts the chunks of the larger buffer.
inline int loop_blocks(const StoredSchedule& schedule) {
  return std::max(input_blocks(schedule), output_blocks(schedule));
}

// How many blocks MSCCL's minBytes and maxBytes count.
inline int sized_blocks(const StoredSchedule& schedule) {
  return traits_of(schedule.collective).has(Traits::rooted) ? 1 : loop_blocks(schedule);
}

}  // namespace tutti::coll::stored
