#include "coll/shapes/circulant_broadcast.hpp"

#include <algorithm>
#include <span>

namespace tutti::coll {
namespace {

// The smallest skip on the greedy way from peer 0 to `peer`. It names the first segment to get
// there.
int base_segment(int peer, std::span<const int> skips) {
  int skip = static_cast<int>(skips.size()) - 1;
  while (peer > 0)
    if (skips[--skip] <= peer) peer -= skips[skip];
  return skip;
}

// What a peer receives along each skip in the first phase. The peer that sends along skip k has, by
// then, the base segments of a stretch of peers behind it; a depth-first search over sums of skips
// picks from each stretch the largest that is still missing.
class ReceiveSearch {
 public:
  ReceiveSearch(int peer, std::span<const int> skips)
      : skips_(skips),
        phase_(static_cast<int>(skips.size()) - 1),
        base_(base_segment(peer, skips)),
        goal_(std::int64_t{skips.back()} + peer),
        missing_(((2U << phase_) - 1) & ~(1U << base_)) {
    found_.reserve(phase_);
    search(0, 2 * std::int64_t{skips.back()}, phase_ + 1);
  }

  std::vector<int> segments() && { return std::move(found_); }

 private:
  // The farthest sum that may serve the next round, or the one `later` rounds after it.
  std::int64_t limit(std::size_t later = 0) const {
    const std::size_t round = found_.size() + later;
    return round < skips_.size() ? goal_ - skips_[round] : -1;
  }

  int missing_below(int skip) const {
    return static_cast<int>(std::bit_width(missing_ & ((1U << skip) - 1))) - 1;
  }

  void search(std::int64_t sum, std::int64_t taken, int below) {
    if (sum > limit(1)) return;
    for (int skip = missing_below(below); skip >= 0; skip = missing_below(skip)) {
      const std::int64_t next = sum + skips_[skip];
      if (next > limit() || next >= taken) continue;
      search(next, taken, skip + 1);
      if (sum > limit(1)) return;
      taken = next;
      missing_ &= ~(1U << skip);
      found_.push_back(skip == phase_ ? base_ : skip - phase_);
    }
  }

  std::span<const int> skips_;
  int phase_;
  int base_;
  std::int64_t goal_;  // the peer, one turn of the ring further on
  unsigned missing_;   // a bit for each segment of a phase, and one for the peer's base segment
  std::vector<int> found_;
};

}  // namespace

std::vector<int> circulant_skips(int size) {
  std::vector<int> skips{size};
  while (skips.back() > 1)
    skips.push_back((skips.back() + 1) / 2);
  std::ranges::reverse(skips);
  return skips;
}

CirculantBroadcast::CirculantBroadcast(Peers peers, int segments)
    : peers_(std::move(peers)),
      segments_(segments),
      skips_(circulant_skips(peers_.size())),
      received_(ReceiveSearch(peers_.me(), skips_).segments()) {
  for (int skip = 0; skip < phase(); ++skip)
    sent_.push_back(ReceiveSearch(peers_.ahead(skips_[skip]), skips_).segments()[skip]);
}

std::optional<CirculantBroadcast::Transfer> CirculantBroadcast::outgoing(int round) const {
  const std::optional<Transfer> out = transfer(round, sent_, 1);
  return out && out->peer != 0 ? out : std::nullopt;
}

std::optional<CirculantBroadcast::Transfer> CirculantBroadcast::incoming(int round) const {
  return peers_.me() != 0 ? transfer(round, received_, -1) : std::nullopt;
}

std::optional<CirculantBroadcast::Transfer> CirculantBroadcast::transfer(
    int round, const std::vector<int>& table, int direction) const {
  // The first phase is entered part of the way through, so that the last one is complete.
  const int skipped = wrap(1 - segments_, phase());
  const int skip = (round + skipped) % phase();
  const int segment = table[skip] + round - skip;
  if (segment < 0) return std::nullopt;
  return Transfer{std::min(segment, segments_ - 1), peers_.ahead(direction * skips_[skip])};
}

}  // namespace tutti::coll
