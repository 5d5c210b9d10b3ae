#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/code/copies.hpp"
#include "os/fibers/modules/module.hpp"

namespace tutti::os {

// Maps modules once for each rank, within a share of the process's mappings and address space.
class CopyMapper {
 public:
  explicit CopyMapper(int ranks) : ranks_(ranks) {}

  // Their code and constants come from the module's file, and the rest is zeros. Nothing if the
  // module must stay at its address, or if there is no room.
  std::optional<Copies> map(const Module& module);
  bool can_map_all(std::span<const Module* const> modules) const;

  // Zeros in place of some variables.
  std::optional<Copies> map(Range variables);

 private:
  bool has_room_for(std::uint64_t mappings, std::uint64_t bytes) const;

  int ranks_;
  std::uint64_t mappings_ = 0;
  std::uint64_t end_ = copies_begin;
};

}  // namespace tutti::os
