#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/prefetch.hpp"
#include "os/memory.hpp"
#include "os/world.hpp"

namespace tutti::os {

// Memory at a fixed address, of which each rank has its own version.
struct Variables {
  Range range;
  std::uint64_t initialised = 0;  // bytes from the start; the rest is zero
  bool owns_pages = false;        // whatever else is on its pages may go along
};

// Keeps each rank's version of the variables, and puts one rank's in place at a time. Small ranges
// are copied; the pages of large ones are moved.
class Globals {
 public:
  // Every rank starts with the values that the variables have now. Throws InputError if memory will
  // not suffice for ranks that each need `other_bytes` as well.
  Globals(int ranks, const std::vector<Variables>& variables, std::uint64_t other_bytes);
  Globals(const Globals&) = delete;
  Globals& operator=(const Globals&) = delete;
  ~Globals();

  // Once for each rank, before it is brought in.
  void initialise(int rank);

  bool moves_pages() const { return std::ranges::any_of(pieces_, &Piece::moved); }

  void bring_in(int rank) {
    if (rank != resident_) swap_in(rank);
  }

  void prefetch(int rank) const {
    for (const Piece& piece : pieces_)
      prefetch_bytes(at_address(piece.slot(rank)), std::min(piece.range.size, most_prefetched));
  }

  std::byte* locate(int rank, std::uint64_t address) const {
    for (const Piece& piece : pieces_) {
      if (piece.range.holds(address) && rank != resident_)
        return at_address(piece.slot(rank) + (address - piece.range.begin));
    }
    return at_address(address);
  }

 private:
  // A range and its slots: one for the first values, then one for each rank.
  struct Piece {
    Range range;
    std::uint64_t slots = 0;
    std::uint64_t stride = 0;
    bool moved = false;
    std::vector<Range> first_values;  // the offsets in a slot that must be filled

    std::uint64_t slot(int rank) const { return slots + stride * static_cast<unsigned>(rank + 1); }
  };

  static Piece plan(const Variables& variables, int ranks);
  void map_slots(Piece& piece, int ranks);
  void swap_in(int rank);

  std::vector<Piece> pieces_;
  int resident_ = no_rank;
  std::vector<std::unique_ptr<std::byte[]>> buffers_;  // the slots of copied pieces
  Range mapped_;                                       // those of moved ones
};

}  // namespace tutti::os
