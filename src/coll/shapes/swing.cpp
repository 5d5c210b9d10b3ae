#include "coll/shapes/swing.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tutti::coll {
namespace {

// 1 - 2 + 4 - … ± 2^turn.
Count swing_hop(int turn) {
  const Count next_term = (turn % 2 == 0 ? -1 : 1) * (Count{2} << turn);
  return (1 - next_term) / 3;
}

// Bit s tells the partners of step s apart, and is the same for partners of later steps.
unsigned bine_code(int rank, int size) {
  constexpr unsigned odd_bits = 0xAAAAAAAA;
  const auto value = static_cast<unsigned>(rank % 2 == 1 ? rank : size - rank);
  const unsigned negabinary = ((value + odd_bits) ^ odd_bits) & (size - 1);
  return negabinary ^ (negabinary >> 1);
}

Pieces shares_beyond(const Shares& shares, const std::vector<int>& these,
                     const std::vector<int>& without) {
  std::vector<int> rest;
  std::ranges::set_difference(these, without, std::back_inserter(rest));
  Pieces pieces;
  for (const int index : rest)
    pieces += shares[index];
  return pieces;
}

}  // namespace

Swing::Swing(const std::vector<int>& extents, int first_axis, int direction)
    : direction_(direction) {
  const int axes = static_cast<int>(extents.size());
  std::vector<int> strides{1};
  for (const int extent : extents)
    strides.push_back(strides.back() * extent);
  for (int turn = 0; turn < ceil_log2(std::ranges::max(extents)); ++turn) {
    for (int next = 0; next < axes; ++next) {
      const int axis = (first_axis + next) % axes;
      if (turn < ceil_log2(extents[axis])) steps_.push_back({extents[axis], strides[axis], turn});
    }
  }
}

int Swing::partner(int rank, int step) const {
  const auto [extent, stride, turn] = steps_[step];
  const int place = rank / stride % extent;
  const Count hop = swing_hop(turn) * (place % 2 == 0 ? direction_ : -direction_);
  return rank + (wrap(place + hop, extent) - place) * stride;
}

std::vector<int> Swing::reach(int rank, int step) const {
  std::vector<int> reached{rank};
  for (; step < steps(); ++step)
    for (std::size_t index = 0, known = reached.size(); index < known; ++index)
      reached.push_back(partner(reached[index], step));
  std::ranges::sort(reached);
  reached.erase(std::unique(reached.begin(), reached.end()), reached.end());
  return reached;
}

int Swing::position(int rank) const {
  int position = 0;
  unsigned code = 0;
  int stride_of_code = 0;
  for (const auto& [extent, stride, turn] : steps_) {
    if (std::exchange(stride_of_code, stride) != stride)
      code = bine_code(wrap(direction_ * (rank / stride % extent), extent), extent);
    position = 2 * position + static_cast<int>(code >> turn & 1);
  }
  return position;
}

// Unless the size is a power of two, partners reach some ranks in common. Both have those shares.
Pattern swing_pattern(Peers peers, Shares shares, Swing swing) {
  return {peers.me(), swing.steps(), [=](int done, Round& round) {
            const int step = swing.steps() - 1 - done;
            const Peer partner = peers[swing.partner(peers.me(), step)];
            const std::vector<int> mine = swing.reach(peers.me(), step + 1);
            const std::vector<int> theirs = swing.reach(partner, step + 1);
            round.send(shares_beyond(shares, mine, theirs), partner);
            round.receive(shares_beyond(shares, theirs, mine), partner);
          }};
}

}  // namespace tutti::coll
