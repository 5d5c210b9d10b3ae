#pragma once

#include <cstdint>

namespace tutti {

// Where a module is mapped again, once for each rank. The loader knows only the original.
struct Copies {
  std::uint64_t original = 0;
  std::uint64_t size = 0;
  std::uint64_t first = 0;
  std::uint64_t stride = 0;

  std::uint64_t address_for(int rank, std::uint64_t address) const {
    return address - original + first + stride * static_cast<unsigned>(rank);
  }
};

// Linux hands out nothing here.
inline constexpr std::uint64_t copies_begin = 0x1100'0000'0000;
inline constexpr std::uint64_t copies_end = 0x1800'0000'0000;

// Each must lie above the last.
void add_copies(const Copies& copies);

// The rank that is running, or that ran last.
inline int running_copy = 0;

// These give back an address that has no counterpart. Neither allocates.
std::uint64_t address_in_running_copy(std::uint64_t original);
std::uint64_t original_of_copied(std::uint64_t address);

inline std::uint64_t original_address(std::uint64_t address) {
  return address - copies_begin < copies_end - copies_begin ? original_of_copied(address) : address;
}

}  // namespace tutti
