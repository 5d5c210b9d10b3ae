#include "coll/shapes/pattern.hpp"

#include <algorithm>

namespace tutti::coll {
namespace {

void look_up(const Pattern& pattern, int step, Empty empty, Round& round) {
  round.sends.clear();
  round.receives.clear();
  pattern.describe(step, round);
  if (empty == Empty::sent) return;
  const auto is_empty = [](const Round::Move& move) { return move.data.empty(); };
  std::erase_if(round.sends, is_empty);
  std::erase_if(round.receives, is_empty);
}

Count units_in(const std::vector<Round::Move>& moves) {
  Count units = 0;
  for (const Round::Move& move : moves)
    units += move.data.count();
  return units;
}

}  // namespace

Schedule allgather_by(Pattern pattern, Empty empty) {
  Round round;
  for (int step = 0; step < pattern.rounds; ++step) {
    look_up(pattern, step, empty, round);
    for (const Round::Move& move : round.sends)
      co_yield post(send(move.data, move.peer));
    for (const Round::Move& move : round.receives)
      co_yield post(receive(move.data, move.peer));
    co_yield wait_all();
    if (!pattern.ring) continue;
    co_yield end_of_round(*pattern.ring);
    if (pattern.ring->done == pattern.ring->rounds) break;
  }
}

Schedule reduce_scatter_by(Pattern pattern, Empty empty) {
  Round round;
  Buffer spare;
  for (int step = pattern.rounds - 1; step >= 0; --step) {
    look_up(pattern, step, empty, round);
    std::swap(round.sends, round.receives);
    const Count needed = units_in(round.receives);
    if (needed > spare.count) spare = co_yield scratch(std::max(needed, 2 * spare.count));

    for (const Round::Move& move : round.sends)
      co_yield post(send(move.data, move.peer));
    Count used = 0;
    for (const Round::Move& move : round.receives) {
      co_yield post(receive(spare.slice(used, move.data.count()), move.peer));
      used += move.data.count();
    }
    co_yield wait_all();

    used = 0;
    for (const Round::Move& move : round.receives) {
      const Side side = move.peer < pattern.me ? Side::left : Side::right;
      co_yield combine(spare.slice(used, move.data.count()), move.data, side);
      used += move.data.count();
    }
    if (!pattern.ring) continue;
    co_yield end_of_round(*pattern.ring);
    if (pattern.ring->done == pattern.ring->rounds) break;
  }
}

Schedule allreduce_by(Pattern pattern, Empty empty) {
  co_yield reduce_scatter_by(pattern, empty);
  co_yield allgather_by(pattern, empty);
}

}  // namespace tutti::coll
