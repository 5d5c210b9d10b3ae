// Each rank passes on the block that it received last. Cut into segments, a long block no longer
// holds up the short ones behind it.
// (p−1)(α + nβ/p). Thakur, Rabenseifner and Gropp, 2005.

#include "coll/algorithms/allgather/family.hpp"
#include "coll/shapes/rings.hpp"

namespace tutti::coll {

Pattern ring_pattern(Peers peers, Shares shares, int direction) {
  const auto describe = [=](int step, Round& round) {
    round.send(shares[peers.behind(direction * step)], peers.ahead(direction));
    round.receive(shares[peers.behind(direction * (step + 1))], peers.behind(direction));
  };
  return {peers.me(), peers.size() - 1, describe, Repetition(peers, peers.size() - 1)};
}

namespace {

// The segments of p - 1 blocks, from block `first` backwards.
class SegmentStream {
 public:
  SegmentStream(Blocks blocks, int first, Count length)
      : blocks_(std::move(blocks)), first_(first), length_(length) {}

  bool ended() const { return done_ == blocks_.size() - 1; }

  Buffer next() {
    const Blocks segments = segments_of(blocks_[wrap(first_ - done_, blocks_.size())], length_);
    const Buffer segment = segments[index_];
    index_ = (index_ + 1) % segments.size();
    if (index_ == 0) ++done_;
    return segment;
  }

 private:
  Blocks blocks_;
  int first_;
  Count length_;
  int done_ = 0;
  int index_ = 0;
};

Schedule pass_segments(Peers peers, Blocks blocks, Count segment, Empty empty) {
  SegmentStream out(blocks, peers.me(), segment), in(blocks, peers.me() - 1, segment);
  while (!out.ended() || !in.ended()) {
    if (!out.ended()) {
      const Buffer data = out.next();
      if (!data.empty() || empty == Empty::sent) co_yield post(send(data, peers.ahead(1)));
    }
    if (!in.ended()) {
      const Buffer data = in.next();
      if (!data.empty() || empty == Empty::sent) co_yield post(receive(data, peers.behind(1)));
    }
    co_yield wait_all();
  }
}

Schedule ring_allgather(Peers peers, Blocks blocks, Named<Count, "segment"> segment,
                        Named<Empty, "empty"> empty) {
  if (segment == 0) return allgather_by(ring_pattern(peers, blocks), empty);
  return pass_segments(peers, blocks, segment, empty);
}

}  // namespace

void add_allgather_ring(Registry& registry) {
  registry.add({
      .collectives = both_allgathers(),
      .name = "ring",
      .run = ring_allgather,
      .idea = "Each rank passes on the block that it received last.",
      .cost = "(p−1)(α + nβ/p)",
      .reference = paper::mpich,
      .parameters = {parameter::segment(), parameter::empty_blocks(Empty::sent)},
  });
}

}  // namespace tutti::coll
