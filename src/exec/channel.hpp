#pragma once

#include <cstdint>
#include <span>

#include "coll/language/strand.hpp"
#include "exec/members.hpp"

namespace tutti::exec {

// How one collective's messages are addressed.
struct Channel {
  // So many collectives can be under way on a communicator, each with a tag for each lane.
  static constexpr std::int32_t sequences = (1 << 30) / coll::Strand::lanes;

  const Members* members = nullptr;
  kernel::ContextId context = 0;
  std::int32_t sequence = 0;
  bool control = false;

  // If the members are GPUs, the number that each has in its node. A rank may then have several.
  std::span<const std::int8_t> gpus;

  // On GPUs it also tells a rank's members apart.
  std::int32_t tag(int lane, int receiver) const {
    constexpr std::int32_t gpus_in_rank = 128;
    if (gpus.empty()) return sequence % sequences * coll::Strand::lanes + lane;
    const std::int32_t call = sequence % (sequences / gpus_in_rank);
    return (call * gpus_in_rank + gpus[receiver]) * coll::Strand::lanes + lane;
  }
};

}  // namespace tutti::exec
