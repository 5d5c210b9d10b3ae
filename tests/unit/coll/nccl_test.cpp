#include <gmock/gmock.h>

#include <set>

#include "coll/nccl/channels.hpp"
#include "coll/nccl/tuning.hpp"
#include "coll/sample.hpp"

namespace tutti::coll::nccl {
namespace {

Layout h100_nodes(int ranks, int in_node) {
  std::vector<Place> places(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    places[rank].node = rank / in_node;
  return Layout(places, {}, {in_node, in_node, 90, true, false, 450e9, 50e9});
}

// NCCL's formula, worked out apart from this code for twelve paths of 30 GB/s and NVLS at 8 x 40.
TEST(NcclTuning, EstimatesAreNcclsForOneNodeOfHoppers) {
  const CartesianSurroundings node(h100_nodes(8, 8), {8}, true);
  const auto of = [&](Count bytes, Shape shape, GpuProtocol protocol) {
    return estimate(sample_call(Collective::allreduce, 8, 0, 0, bytes, node), shape, protocol);
  };
  EXPECT_NEAR(of(1 << 10, Shape::ring, GpuProtocol::ll).value_or(0), 15.0, 0.05);
  EXPECT_NEAR(of(1 << 20, Shape::ring, GpuProtocol::ll).value_or(0), 28.0, 0.05);
  EXPECT_NEAR(of(16 << 20, Shape::nvls, GpuProtocol::simple).value_or(0), 86.7, 0.05);
  EXPECT_NEAR(of(1 << 30, Shape::nvls, GpuProtocol::simple).value_or(0), 3973, 0.5);
  EXPECT_FALSE(of(1 << 30, Shape::nvls, GpuProtocol::ll));
  EXPECT_FALSE(of(1 << 30, Shape::pat, GpuProtocol::simple));
}

TEST(NcclWays, EachRingVisitsAllRanksAndEntersNodesByItsOwnRail) {
  for (int in_node = 1; in_node <= 8; ++in_node) {
    const int ranks = 3 * in_node;
    const Layout layout = h100_nodes(ranks, in_node);
    ASSERT_EQ(Way::count(layout), in_node);
    for (int index = 0; index < in_node; ++index) {
      const Way way(layout, index);
      const Peers ring = way.ring({ranks, ranks - 1});
      std::set<int> visited;
      for (int place = 0; place < ranks; ++place) {
        visited.insert(ring[place].rank);
        EXPECT_EQ(ring[place].rank / in_node, place / in_node);
        EXPECT_EQ(way.place_in_ring(ring[place].rank), place);
      }
      EXPECT_EQ(visited.size(), ranks);
      EXPECT_EQ(ring[ring.me()].rank, ranks - 1);
      EXPECT_EQ(way.head(2), 2 * in_node + index);
    }
  }
}

}  // namespace
}  // namespace tutti::coll::nccl
