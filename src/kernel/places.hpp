#pragma once

#include <span>

#include "kernel/vocabulary.hpp"
#include "machine/inside.hpp"

namespace tutti::kernel {

// Where the ranks run. Both lists are by rank, and must outlive this.
struct Places {
  std::span<const machine::HostId> hosts;
  std::span<const std::uint32_t> cores;  // if it is empty, a rank's own number stands for its core

  Rank ranks() const { return static_cast<Rank>(hosts.size()); }
  bool share_node(Rank one, Rank other) const { return hosts[one] == hosts[other]; }

  machine::Place operator[](Rank rank) const {
    return {hosts[rank], cores.empty() ? static_cast<std::uint32_t>(rank) : cores[rank]};
  }
};

}  // namespace tutti::kernel
