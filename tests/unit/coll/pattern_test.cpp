#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "coll/shapes/collapse.hpp"
#include "coll/shapes/digits.hpp"
#include "coll/shapes/hypercube.hpp"
#include "coll/shapes/mesh.hpp"
#include "coll/shapes/rings.hpp"
#include "coll/shapes/swing.hpp"

namespace tutti::coll {
namespace {

using Numbers = std::vector<int>;

// Share i is unit i.
Blocks unit_blocks(int size) {
  return Buffer{.count = size}.split(size);
}

Numbers units_of(const Pieces& pieces) {
  Numbers units;
  for (const Buffer& buffer : pieces.buffers())
    for (Count unit = 0; unit < buffer.count; ++unit)
      units.push_back(static_cast<int>(buffer.offset + unit));
  return units;
}

Round round_of(const Pattern& pattern, int step) {
  Round round;
  pattern.describe(step, round);
  return round;
}

Numbers lengths_of(const Shares& shares) {
  Numbers lengths(shares.size());
  for (int index = 0; index < shares.size(); ++index)
    lengths[index] = static_cast<int>(shares[index].count());
  return lengths;
}

TEST(Shares, EachCutPutsTheRestInItsOwnPlace) {
  const Buffer data{.count = 10};
  EXPECT_EQ(lengths_of(divide(data, 4, Cut::even)), (Numbers{3, 3, 2, 2}));
  EXPECT_EQ(lengths_of(divide(data, 4, Cut::long_last)), (Numbers{2, 2, 2, 4}));
  EXPECT_EQ(lengths_of(divide(data, 4, Cut::short_last)), (Numbers{3, 3, 3, 1}));
  EXPECT_EQ(lengths_of(divide(data, 4, Cut::halves)), (Numbers{2, 3, 2, 3}));
}

TEST(Shares, EveryCutCoversTheDataOnce) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    const Buffer data{.offset = 5, .count = static_cast<Count>(random() % 100)};
    const Shares shares = divide(data, 1 + static_cast<int>(random() % 40), Cut{trial % 4});
    Pieces joined;
    for (int index = 0; index < shares.size(); ++index)
      joined += shares[index];
    EXPECT_EQ(units_of(joined), units_of(data)) << trial;
  }
}

TEST(Collapse, RunsAreConsecutiveAndLeaveAPowerOfTheRadix) {
  for (int radix = 2; radix <= 5; ++radix) {
    for (int size = 1; size <= 40; ++size) {
      int keepers = 0;
      for (int rank = 0; rank < size; ++rank) {
        const Collapse collapse = Collapse::to_power(Peers(size, rank), radix);
        EXPECT_EQ(collapse.active().me(), keepers);
        EXPECT_EQ(collapse.run()[collapse.run().me()].rank, rank);
        EXPECT_LE(collapse.run().size(), radix);
        if (collapse.takes_part()) ++keepers;
      }
      EXPECT_EQ(keepers, floor_power(size, radix));
    }
  }
}

TEST(Pattern, CirculantSkipsAreThePapers) {
  EXPECT_EQ(circulant_skips(17), (Numbers{1, 2, 3, 5, 9, 17}));
}

TEST(Pattern, PatMovesTwoSubtreesOfEightRanksInTurn) {
  const Pattern pattern = pat_pattern(Peers(8, 7), unit_blocks(8), 2);
  const Numbers receivers{3, 1, 0, 0};
  const std::vector<Numbers> blocks{{7}, {7, 3}, {5, 1}, {7, 3}};
  ASSERT_EQ(pattern.rounds, 4);
  for (int step = 0; step < pattern.rounds; ++step) {
    const Round round = round_of(pattern, step);
    EXPECT_EQ(round.sends.at(0).peer.rank, receivers[step]);
    EXPECT_EQ(units_of(round.sends.at(0).data), blocks[step]);
  }
}

TEST(Pattern, SwingsHopsAndBinesPositionsAreThePapers) {
  const Numbers hops{1, -1, 3, -5, 11};
  for (int step = 0; step < std::ssize(hops); ++step) {
    EXPECT_EQ(Swing(64).partner(30, step), 30 + hops[step]);
    EXPECT_EQ(Swing(64).partner(31, step), 31 - hops[step]);
  }
  const Numbers positions{0, 4, 6, 1, 3, 7, 5, 2};
  for (int rank = 0; rank < 8; ++rank)
    EXPECT_EQ(Swing(8).position(rank), positions[rank]);
}

TEST(Pattern, LogarithmicOnesSendFewPiecesOnAMillionRanks) {
  constexpr int size = 1 << 20;
  const Peers peers(size, 654321);
  const Blocks blocks = unit_blocks(size);
  for (const Pattern& pattern :
       {bruck_pattern(peers, blocks), circulant_pattern(peers, blocks),
        near_first_exchange(peers, blocks), far_first_exchange(peers, blocks),
        bine_pattern(peers, blocks, Swing({1024, 1024}, 1, -1))}) {
    ASSERT_EQ(pattern.rounds, 20);
    for (int step = 0; step < pattern.rounds; ++step) {
      const Round round = round_of(pattern, step);
      EXPECT_EQ(round.receives.at(0).data.count(), 1 << step);
      EXPECT_LE(round.receives.at(0).data.buffers().size(), 2U);
    }
  }
}

TEST(Mesh, SidesAreSmpisWhereItHasAny) {
  EXPECT_EQ(flat_mesh(3), (Sides{3, 1}));
  EXPECT_EQ(flat_mesh(12), (Sides{4, 3}));
  EXPECT_EQ(flat_mesh(256), (Sides{16, 16}));
  EXPECT_EQ(cubic_mesh(7), (Sides{1, 1, 7}));
  EXPECT_EQ(cubic_mesh(9), (Sides{3, 3, 1}));
  EXPECT_EQ(cubic_mesh(12), (Sides{2, 2, 3}));
  EXPECT_EQ(cubic_mesh(32), (Sides{4, 4, 2}));
  EXPECT_EQ(cubic_mesh(128), (Sides{8, 8, 2}));
  EXPECT_EQ(cubic_mesh(1024), (Sides{16, 16, 4}));
}

TEST(Mesh, OtherSizesGetTheBestThatDividesThem) {
  EXPECT_EQ(describe_mesh(flat_mesh(13)), "a degenerate mesh of 13 × 1 ranks");
  EXPECT_EQ(describe_mesh(cubic_mesh(1)), "a degenerate mesh of 1 × 1 × 1 ranks");
  EXPECT_EQ(describe_mesh(cubic_mesh(28)), "a mesh of 2 × 2 × 7 ranks");
}

}  // namespace
}  // namespace tutti::coll
