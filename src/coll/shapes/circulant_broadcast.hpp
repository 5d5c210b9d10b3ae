#pragma once

#include <optional>
#include <vector>

#include "coll/language/peers.hpp"

namespace tutti::coll {

// 1, …, ⌈size/4⌉, ⌈size/2⌉, size.
std::vector<int> circulant_skips(int size);

// Träff's broadcast of some segments from peer 0 in the fewest rounds possible. In a round all
// ranks send the same distance ahead, and the distances go through the circulant skips again and
// again.
class CirculantBroadcast {
 public:
  struct Transfer {
    int segment;
    Peer peer;
  };

  // Takes time in the square of the logarithm of the number of peers.
  CirculantBroadcast(Peers peers, int segments);

  int rounds() const { return phase() == 0 ? 0 : segments_ - 1 + phase(); }
  std::optional<Transfer> outgoing(int round) const;
  std::optional<Transfer> incoming(int round) const;

 private:
  // The rounds that it takes to use each skip once.
  int phase() const { return static_cast<int>(skips_.size()) - 1; }
  std::optional<Transfer> transfer(int round, const std::vector<int>& table, int direction) const;

  Peers peers_;
  int segments_;
  std::vector<int> skips_;

  // The segment that moves along each skip in the first phase. A negative one is not due yet.
  std::vector<int> sent_;
  std::vector<int> received_;
};

}  // namespace tutti::coll
