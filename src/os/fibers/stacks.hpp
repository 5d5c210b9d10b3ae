#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/prefetch.hpp"
#include "os/memory.hpp"
#include "os/world.hpp"

namespace tutti::os {

// The ranks' stacks. The first ranks, and those that start with deep frames, get one each. The
// others share, and a rank's live part is put away only when another rank needs the stack.
//
// Stacks lie gigabytes apart, in a zone that Linux does not hand out. The gaps cost neither address
// space nor mappings, and catch even a huge local array.
class Stacks {
 public:
  Stacks(int ranks, std::size_t stack_size, bool executable);
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  // Before any is assigned: no rank will share its stack. False if there is no room for that.
  bool give_each_its_own();

  // Gives a new rank a stack, ready to run on, and returns its top.
  std::byte* assign(int rank);
  void release(int rank);

  std::uint64_t top(int rank) const { return stacks_[tenants_[rank].stack].top; }

  // The lowest live address of a rank that is not running. Null before `assign`.
  void*& pointer(int rank) { return tenants_[rank].pointer; }

  void bring_in(int rank) {
    if (tenants_[rank].away != 0) swap_in(rank);
  }

  void prefetch(int rank) const {
    const Tenant& tenant = tenants_[rank];
    prefetch_bytes(tenant.saved, std::min(tenant.away, most_prefetched));
  }

  static bool in_zone(std::uint64_t address) { return address - zone_begin < zone_size; }

  std::byte* locate(int rank, std::uint64_t address) const {
    const Tenant& tenant = tenants_[rank];
    if (tenant.away == 0) return at_address(address);
    const std::uint64_t offset = address - address_of(tenant.pointer);
    return offset < tenant.away ? tenant.saved + offset : at_address(address);
  }

  // Whether a fault at `address` means that the running rank has outgrown its stack.
  bool overflowed(int rank, std::uint64_t stack_pointer, std::uint64_t address) const;

 private:
  static constexpr std::uint64_t zone_begin = 0x2000'0000'0000;
  static constexpr std::uint64_t zone_size = 0x2000'0000'0000;

  struct Stack {
    std::uint64_t bottom = 0;
    std::uint64_t top = 0;
    int occupant = no_rank;
  };

  struct Tenant {
    void* pointer = nullptr;
    std::byte* saved = nullptr;   // the live part, while it is away
    std::uint64_t away = 0;       // its size then, otherwise 0
    std::byte* buffer = nullptr;  // where it is copied
    std::uint64_t capacity = 0;
    std::uint64_t siding = 0;  // where the pages of a very deep stack are moved instead
    std::uint32_t stack = 0;
  };

  std::uint64_t map_region();
  bool add_stack();
  std::uint64_t depth(const Stack& stack) const;
  void swap_in(int rank);
  void evict(Stack& stack, bool keep_mapped);
  void copy_out(Tenant& tenant);

  std::size_t size_;
  bool executable_;
  bool may_share_ = true;
  std::uint64_t spacing_;
  std::size_t most_regions_;
  std::size_t regions_ = 0;  // stacks and sidings
  std::vector<Stack> stacks_;
  std::vector<Tenant> tenants_;
};

}  // namespace tutti::os
