#include "os/fibers/globals.hpp"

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

void copy_parts(const std::vector<Range>& parts, std::uint64_t from, std::uint64_t to) {
  for (const Range& part : parts)
    std::memcpy(at_address(to + part.begin), at_address(from + part.begin), part.size);
}

}  // namespace

Globals::Globals(int ranks, const std::vector<Variables>& variables, std::uint64_t other_bytes)
    : mapped_{slot_zone.begin, 0} {
  std::uint64_t bytes_per_rank = other_bytes;
  for (const Variables& each : variables) {
    pieces_.push_back(plan(each, ranks));
    for (const Range& part : pieces_.back().first_values)
      bytes_per_rank += part.size;
  }
  require_memory(ranks, bytes_per_rank);

  for (Piece& piece : pieces_) {
    if (piece.moved) {
      map_slots(piece, ranks);
    } else {
      buffers_.push_back(std::make_unique_for_overwrite<std::byte[]>(piece.slot(ranks)));
      piece.slots = address_of(buffers_.back().get());
    }
    copy_parts(piece.first_values, piece.range.begin, piece.slots);
  }
}

Globals::~Globals() {
  if (mapped_.size > 0) munmap(at_address(mapped_.begin), mapped_.size);
}

Globals::Piece Globals::plan(const Variables& variables, int ranks) {
  const Range range = variables.range;
  const bool large = range.size > largest_copy ||
                     (range.size > 4 * page_size && range.size * ranks > largest_total_of_copies);
  if (!large || !variables.owns_pages)
    return {.range = range, .stride = round_up(range.size, 16), .first_values = {{0, range.size}}};

  const std::uint64_t begin = round_down(range.begin, page_size);
  const std::uint64_t size = round_up(range.end(), page_size) - begin;
  const std::uint64_t stride = size < huge_page_size ? size : round_up(size, huge_page_size);
  Piece piece{.range = {begin, size}, .stride = stride, .moved = true};
  for (std::uint64_t page = begin; page < range.begin + variables.initialised; page += page_size) {
    if (!is_zero_page(page)) piece.first_values.push_back({page - begin, page_size});
  }
  return piece;
}

// Linux moves whole page tables between addresses that are equal modulo a huge page.
void Globals::map_slots(Piece& piece, int ranks) {
  const std::uint64_t begin =
      round_up(mapped_.end(), huge_page_size) + piece.range.begin % huge_page_size;
  const bool fits = piece.stride <= (slot_zone.end() - begin) / (ranks + 1U);
  const std::uint64_t size = piece.slot(ranks);
  if (!fits || !map_pages(begin, size)) {
    throw InputError(
        "there is no room for {} ranks with {:.1f} MiB of static variables each; use fewer ranks, "
        "or raise `ulimit -v`",
        ranks, static_cast<double>(piece.range.size) / (1 << 20));
  }
  piece.slots = begin;
  mapped_.size = begin + size - mapped_.begin;
}

void Globals::initialise(int rank) {
  for (const Piece& piece : pieces_)
    copy_parts(piece.first_values, piece.slots, piece.slot(rank));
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
  resident_ = rank;
}

}  // namespace tutti::os
