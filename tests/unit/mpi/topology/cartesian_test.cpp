#include "api/mpi/topology/cartesian.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "../datatype/error_of.hpp"

namespace tutti::mpi {
namespace {

using testing::ElementsAre;

std::vector<int> balanced(int ranks, std::vector<int> sizes) {
  balance_dimensions(ranks, sizes);
  return sizes;
}

int least_gap_of_three(int ranks) {
  int gap = ranks;
  for (int low = 1; low * low * low <= ranks; ++low) {
    for (int middle = low; low * middle * middle <= ranks; ++middle) {
      if (ranks % (low * middle) == 0) gap = std::min(gap, ranks / (low * middle) - low);
    }
  }
  return gap;
}

TEST(Dimensions, AreAsCloseAsASearchOfAllCanFind) {
  for (int ranks = 1; ranks <= 2000; ++ranks) {
    const std::vector<int> sizes = balanced(ranks, {0, 0, 0});
    ASSERT_EQ(sizes[0] * sizes[1] * sizes[2], ranks);
    ASSERT_TRUE(std::is_sorted(sizes.rbegin(), sizes.rend())) << ranks;
    ASSERT_EQ(sizes[0] - sizes[2], least_gap_of_three(ranks)) << ranks;
  }
}

TEST(Dimensions, FollowTheStandardsExamples) {
  EXPECT_THAT(balanced(6, {0, 0}), ElementsAre(3, 2));
  EXPECT_THAT(balanced(7, {0, 0}), ElementsAre(7, 1));
  EXPECT_THAT(balanced(6, {0, 3, 0}), ElementsAre(2, 3, 1));
  EXPECT_EQ(oracle::error_of([] { balanced(7, {0, 3, 0}); }), ErrorClass::dims);
}

TEST(Dimensions, TakeExtremes) {
  EXPECT_THAT(balanced(2'147'483'647, {0, 0}), ElementsAre(2'147'483'647, 1));
  EXPECT_THAT(balanced(1 << 20, {0, 0, 0}), ElementsAre(128, 128, 64));
  EXPECT_THAT(balanced(12, {0, 0, 0, 0, 0}), ElementsAre(3, 2, 2, 1, 1));
  EXPECT_THAT(balanced(1, {}), ElementsAre());
}

TEST(Cartesian, ShiftsAsItsCoordinatesSay) {
  for (int rank = 0; rank < 24; ++rank) {
    const Cartesian mesh({2, 3, 4}, {0, 1, 0}, rank);
    for (int dimension = 0; dimension < 3; ++dimension) {
      for (int steps = -7; steps <= 7; ++steps) {
        std::vector<int> there{rank / 12, rank / 4 % 3, rank % 4};
        ASSERT_EQ(mesh.coordinates(rank), there);
        there[dimension] += steps;
        const bool inside = there[dimension] >= 0 && there[dimension] < mesh.sizes()[dimension];
        const int expected = there[0] * 12 + (there[1] + 9) % 3 * 4 + there[2];
        EXPECT_EQ(mesh.shifted(dimension, steps), inside || dimension == 1 ? expected : proc_null);
      }
    }
  }
}

TEST(Cartesian, ListsTheLowerNeighbourFirst) {
  const Cartesian mesh({3, 2}, {1, 0}, 0);
  const std::span<const int> sources = mesh.neighbours().sources;
  EXPECT_THAT(std::vector(sources.begin(), sources.end()), ElementsAre(4, 2, proc_null, 1));
}

}  // namespace
}  // namespace tutti::mpi
