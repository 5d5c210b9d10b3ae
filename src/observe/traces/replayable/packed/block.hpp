#pragma once

// The pieces of a packed trace. See docs/traces.md for their layout.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/vocabulary.hpp"

namespace tutti::trace {

// The line of a burst has its numbers left out, since they never repeat.
inline constexpr std::string_view burst_verb = "burst";
using BurstNumbers = std::array<double, 3>;  // the core's seconds, memory's seconds, and bytes

// Some consecutive actions of one rank, or some definitions. It needs no other block to be read.
struct Block {
  static constexpr std::size_t most_lines = 1 << 16;
  static constexpr std::size_t bytes_of_a_number = 3;  // the highest of a double
  static constexpr std::size_t bytes_of_a_burst = bytes_of_a_number * BurstNumbers().size();

  std::string lines;                 // each different one once, with its line feed
  std::vector<std::uint16_t> order;  // for each action, the index of its line

  // One byte of each burst in each, so that like bytes lie together.
  std::array<std::string, bytes_of_a_burst> planes;

  std::size_t bursts() const { return planes[0].size(); }
  void add_burst(const BurstNumbers& numbers);
  BurstNumbers burst(std::size_t index) const;
};

// What stands before each block in a file.
struct BlockHeader {
  static constexpr kernel::Rank of_definitions = -1;

  kernel::Rank rank = of_definitions;
  std::uint32_t actions = 0;
  std::uint32_t bytes = 0;  // that follow
  std::uint32_t check = 0;

  std::uint32_t expected_check() const {
    return ((rank * 0x9E3779B1U + actions) * 0x9E3779B1U + bytes) * 0x9E3779B1U + 1;
  }
};

// With its header.
std::string pack(kernel::Rank rank, const Block& block);

// Of what follows the header. Throws InputError if it is damaged.
Block unpack(const BlockHeader& header, std::string_view frame);

}  // namespace tutti::trace
