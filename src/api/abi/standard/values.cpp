#include "standard/values.hpp"

#include <algorithm>

namespace tutti::standard {
namespace {

using Side = int Pair::*;

// The standard keeps the values below this for its predefined handles.
constexpr std::uint32_t first_free_handle = 0x1000;

const Pair* find_pair(std::span<const Pair> pairs, Side side, int value) {
  const auto found = std::ranges::find(pairs, value, side);
  return found == pairs.end() ? nullptr : &*found;
}

// A value that means something only on the far side takes one that is free there.
int translate(std::span<const Pair> pairs, Side from, Side to, int value) {
  if (const Pair* pair = find_pair(pairs, from, value)) return pair->*to;
  while (const Pair* pair = find_pair(pairs, to, value))
    value = pair->*from;
  return value;
}

int translate_bits(std::span<const Pair> pairs, Side from, Side to, int bits) {
  unsigned result = 0;
  for (unsigned bit = 1; bit != 0; bit <<= 1) {
    if ((bits & bit) != 0) result |= translate(pairs, from, to, static_cast<int>(bit));
  }
  return static_cast<int>(result);
}

}  // namespace

int Family::inner(int value) const {
  return translate(pairs, &Pair::outer, &Pair::inner, value);
}

int Family::outer(int value) const {
  return translate(pairs, &Pair::inner, &Pair::outer, value);
}

int Flags::inner(int bits) const {
  return translate_bits(pairs, &Pair::outer, &Pair::inner, bits);
}

int Flags::outer(int bits) const {
  return translate_bits(pairs, &Pair::inner, &Pair::outer, bits);
}

int inner_handle(std::span<const Pair> pairs, int handle) {
  if (static_cast<std::uint32_t>(handle) >= first_free_handle) return handle;
  const Pair* pair = find_pair(pairs, &Pair::outer, handle);
  return pair ? pair->inner : 0;
}

int outer_handle(std::span<const Pair> pairs, int handle) {
  const Pair* pair = find_pair(pairs, &Pair::inner, handle);
  return pair ? pair->outer : handle;
}

InnerStatus inner_status(const MPI_Status& status) {
  return {{status.MPI_internal[0], status.MPI_internal[1]},
          ranks.inner(status.MPI_SOURCE),
          tags.inner(status.MPI_TAG),
          errors.inner(status.MPI_ERROR)};
}

MPI_Status outer_status(const InnerStatus& status) {
  return {ranks.outer(status.source),
          tags.outer(status.tag),
          errors.outer(status.error),
          {status.size_and_cancelled[0], status.size_and_cancelled[1]}};
}

}  // namespace tutti::standard
