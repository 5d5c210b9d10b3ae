#include "translated/values.hpp"

#include <algorithm>
#include <climits>

namespace tutti::translated {
namespace {

using Side = int Pair::*;

// ABIs keep the values below this for their predefined handles.
constexpr std::intptr_t first_free_handle = 0x1000;

constexpr int untouched_error = INT_MIN;

// libmpi sets the top two bits of each handle that it makes. No object of a program is there.
bool is_made(std::intptr_t handle) {
  return handle >> 30 == 3;
}

template <class Value>
const HandlePair* find_handle(HandlePairs pairs, Value HandlePair::*side, Value value) {
  const auto found = std::ranges::find(pairs, value, side);
  return found == pairs.end() ? nullptr : &*found;
}

std::intptr_t widened(int handle) {
  return static_cast<std::uint32_t>(handle);
}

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

int inner_handle(HandlePairs pairs, std::intptr_t handle) {
  if (is_made(handle)) return static_cast<int>(handle);
  if (const HandlePair* pair = find_handle(pairs, &HandlePair::outer, handle)) return pair->inner;
  return handle >= first_free_handle && handle <= UINT32_MAX ? static_cast<int>(handle) : 0;
}

std::intptr_t outer_handle(HandlePairs pairs, int handle) {
  if (is_made(widened(handle))) return widened(handle);
  const HandlePair* pair = find_handle(pairs, &HandlePair::inner, handle);
  return pair ? pair->outer : widened(handle);
}

int number_of_handle(HandlePairs pairs, std::intptr_t handle) {
  const HandlePair* pair = find_handle(pairs, &HandlePair::outer, handle);
  return pair ? pair->number : static_cast<int>(handle);
}

std::intptr_t handle_of_number(HandlePairs pairs, int number) {
  const HandlePair* pair = find_handle(pairs, &HandlePair::number, number);
  return pair ? pair->outer : widened(number);
}

InnerStatus inner_status(const MPI_Status& status) {
  return {{status.MPI_internal[0], status.MPI_internal[1]},
          ranks.inner(status.MPI_SOURCE),
          tags.inner(status.MPI_TAG),
          errors.inner(status.MPI_ERROR)};
}

MPI_Status outer_status(const InnerStatus& status) {
  MPI_Status translated{};
  fill_status(translated, status);
  return translated;
}

InnerStatus inner_status_to_fill(const MPI_Status& status) {
  MPI_Status without_error = status;
  without_error.MPI_ERROR = MPI_SUCCESS;
  InnerStatus translated = inner_status(without_error);
  translated.error = untouched_error;
  return translated;
}

void fill_status(MPI_Status& status, const InnerStatus& filled) {
  status.MPI_SOURCE = ranks.outer(filled.source);
  status.MPI_TAG = tags.outer(filled.tag);
  if (filled.error != untouched_error) status.MPI_ERROR = errors.outer(filled.error);
  std::ranges::copy(filled.size_and_cancelled, status.MPI_internal);
}

}  // namespace tutti::translated
