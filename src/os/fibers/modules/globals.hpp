#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "base/prefetch.hpp"
#include "os/fibers/modules/module.hpp"
#include "os/memory.hpp"
#include "os/world.hpp"

namespace tutti::os {

// A word that holds an address in a module of which each rank has a copy.
struct RanksPointer {
  std::uint64_t place;
  std::uint64_t first;  // its value for rank 0
  std::uint64_t stride;

  void set(int rank, std::uint64_t shift = 0) const {
    set_word(place + shift, first + stride * static_cast<unsigned>(rank));
  }
};

// Keeps each rank's version of variables that all ranks have at one address, and puts one rank's in
// place at a time. Small ranges are copied; the pages of large ones are moved.
class Globals {
 public:
  explicit Globals(int ranks) : ranks_(ranks) {}
  Globals(const Globals&) = delete;
  Globals& operator=(const Globals&) = delete;
  ~Globals();

  // They are all zeros for each rank but the one that is in place. Gives them as they are swapped,
  // which may be as whole pages. Throws InputError if there is no room.
  Variables add(const Variables& variables);

  // One that the ranks only read.
  void add(const RanksPointer& pointer);

  // The memory that a rank needs even if it touches nothing.
  std::uint64_t bytes_per_rank() const;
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
  // A range, and a slot for each rank's version.
  struct Piece {
    Range range;
    std::uint64_t slots = 0;
    std::uint64_t stride = 0;
    bool moved = false;

    std::uint64_t slot(int rank) const { return slots + stride * static_cast<unsigned>(rank); }
  };

  Piece plan(const Variables& variables) const;
  std::uint64_t map_slots(const Piece& piece);
  void swap_in(int rank);

  int ranks_;
  int resident_ = no_rank;
  std::vector<Piece> pieces_;
  std::vector<RanksPointer> pointers_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> buffers_;  // the slots of copied pieces
  std::uint64_t mapped_ = 0;                                     // the bytes of moved ones' slots
};

}  // namespace tutti::os
