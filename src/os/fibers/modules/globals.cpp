#include "os/fibers/modules/globals.hpp"

#include <sys/mman.h>

#include <cstring>

#include "base/input_error.hpp"

namespace tutti::os {
namespace {

// A rank's slot is unmapped while its pages are in place, so slots lie in a zone that Linux does
// not hand out.
constexpr Range slot_zone{0x4000'0000'0000, 0x1400'0000'0000};

// Moving pages out and in takes as long as copying this much. It also leaves untouched pages
// unspent, which matters more once the copies of all ranks are large together.
constexpr std::uint64_t largest_copy = 128 << 10;
constexpr std::uint64_t largest_total_of_copies = 1 << 30;

}  // namespace

Globals::~Globals() {
  if (mapped_ > 0) munmap(at_address(slot_zone.begin), mapped_);
}

Variables Globals::add(const Variables& variables) {
  Piece piece = plan(variables);
  if (piece.moved) {
    piece.slots = map_slots(piece);
  } else {
    require_memory(ranks_, bytes_per_rank() + piece.stride);
    piece.slots = address_of(buffers_.emplace_back(std::calloc(ranks_, piece.stride), free).get());
  }
  if (piece.slots == 0) {
    throw InputError(
        "there is no room for {} ranks with {:.1f} MiB of static variables each; use fewer ranks, "
        "or raise `ulimit -v`",
        ranks_, static_cast<double>(piece.range.size) / (1 << 20));
  }
  pieces_.push_back(piece);
  return {piece.range, variables.range.begin - piece.range.begin + variables.initialised};
}

void Globals::add(const RanksPointer& pointer) {
  pointers_.push_back(pointer);
  if (resident_ != no_rank) pointer.set(resident_);
}

std::uint64_t Globals::bytes_per_rank() const {
  std::uint64_t bytes = 0;
  for (const Piece& piece : pieces_)
    bytes += piece.moved ? 0 : piece.stride;
  return bytes;
}

Globals::Piece Globals::plan(const Variables& variables) const {
  const Range range = variables.range;
  const bool large = range.size > largest_copy ||
                     (range.size > 4 * page_size && range.size * ranks_ > largest_total_of_copies);
  if (!large || !variables.owns_pages) return {.range = range, .stride = round_up(range.size, 16)};

  const Range pages = range.pages();
  const std::uint64_t unit = pages.size < huge_page_size ? page_size : huge_page_size;
  return {.range = pages, .stride = round_up(pages.size, unit), .moved = true};
}

// Linux moves whole page tables between addresses that are equal modulo a huge page.
std::uint64_t Globals::map_slots(const Piece& piece) {
  const std::uint64_t begin =
      slot_zone.begin + round_up(mapped_, huge_page_size) + piece.range.begin % huge_page_size;
  const bool fits = piece.stride <= (slot_zone.end() - begin) / ranks_;
  if (!fits || !map_pages(begin, piece.stride * ranks_)) return 0;
  mapped_ = begin + piece.stride * ranks_ - slot_zone.begin;
  return begin;
}

void Globals::swap_in(int rank) {
  for (const Piece& piece : pieces_) {
    const auto [place, size] = piece.range;
    if (piece.moved) {
      if (resident_ != no_rank) move_pages(place, piece.slot(resident_), size);
      move_pages(piece.slot(rank), place, size);
    } else {
      if (resident_ != no_rank)
        std::memcpy(at_address(piece.slot(resident_)), at_address(place), size);
      std::memcpy(at_address(place), at_address(piece.slot(rank)), size);
    }
  }
  for (const RanksPointer& pointer : pointers_)
    pointer.set(rank);
  resident_ = rank;
}

}  // namespace tutti::os
