#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "machine/machine.hpp"

namespace tutti::loader {

// What --placement says. A list of slots names a host once for each rank that it takes.
class PlacementRule {
 public:
  using Slots = std::vector<machine::HostId>;

  // "block", "round-robin", "random" or "random:SEED". Throws InputError.
  explicit PlacementRule(std::string_view text);

  // The slots for so many ranks, in the order of the ranks; fewer, if the platform is too small.
  // With 0 ranks, all the slots. A host has one for each core unless `per_host` is above 0.
  Slots take_slots(const machine::Machine& platform, std::uint32_t ranks,
                   std::uint32_t per_host) const;

  // Puts a hostfile's slots into the order in which ranks take them.
  void arrange(Slots& slots) const;

 private:
  enum class Kind : std::uint8_t { block, round_robin, random };

  Kind kind_ = Kind::block;
  std::uint64_t seed_ = 1;
};

}  // namespace tutti::loader
