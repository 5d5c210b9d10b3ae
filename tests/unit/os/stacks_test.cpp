#include "os/fibers/stacks.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <set>

#include "base/input_error.hpp"

namespace tutti::os {
namespace {

constexpr std::size_t stack_size = 1 << 20;

// Stands for a rank's run: it parks at this depth, with a mark at each end of its live part.
void park(Stacks& stacks, int rank, std::byte* top, std::size_t depth) {
  stacks.pointer(rank) = top - depth;
  top[-1] = *(top - depth) = static_cast<std::byte>(rank);
}

std::size_t count_stacks(int ranks, std::size_t depth) {
  Stacks stacks(ranks, stack_size, false);
  std::set<std::byte*> tops;
  for (int rank = 0; rank < ranks; ++rank) {
    std::byte* const top = stacks.assign(rank);
    park(stacks, rank, top, depth);
    tops.insert(top);
  }
  return tops.size();
}

TEST(Stacks, OnlyManyShallowRanksShare) {
  EXPECT_EQ(count_stacks(16, 500), 16);
  EXPECT_EQ(count_stacks(200, 50'000), 200);
  EXPECT_LT(count_stacks(10'000, 500), 100);
}

TEST(Stacks, LivePartsSurviveAnyOrderAndDepth) {
  constexpr int ranks = 40;
  constexpr std::array<std::size_t, 4> depths = {64, 3000, 100'000, stack_size};
  Stacks stacks(ranks, stack_size, false);
  std::vector<std::byte*> tops;
  for (int rank = 0; rank < ranks; ++rank) {
    tops.push_back(stacks.assign(rank));
    park(stacks, rank, tops.back(), 64);
  }

  std::mt19937 random(2);
  for (int step = 0; step < 1000; ++step) {
    const int rank = static_cast<int>(random() % ranks);
    stacks.bring_in(rank);
    ASSERT_EQ(*static_cast<std::byte*>(stacks.pointer(rank)), static_cast<std::byte>(rank));
    ASSERT_EQ(tops[rank][-1], static_cast<std::byte>(rank));
    park(stacks, rank, tops[rank], depths[random() % depths.size()]);

    const int other = static_cast<int>(random() % ranks);
    const std::byte* const lowest = stacks.locate(other, address_of(stacks.pointer(other)));
    const std::ptrdiff_t depth = tops[other] - static_cast<std::byte*>(stacks.pointer(other));
    ASSERT_EQ(stacks.locate(other, address_of(tops[other] - 1)), lowest + depth - 1);
    ASSERT_EQ(lowest[depth - 1], static_cast<std::byte>(other));
  }
}

TEST(Stacks, TellsOverflowFromOtherFaults) {
  Stacks stacks(1, stack_size, false);
  const std::uint64_t top = address_of(stacks.assign(0));
  const std::uint64_t far_below = top - 1000 * stack_size;
  EXPECT_TRUE(stacks.overflowed(0, far_below, far_below - 8));
  EXPECT_FALSE(stacks.overflowed(0, top - 100, 0));
  EXPECT_FALSE(stacks.overflowed(0, top - 100, far_below));
}

TEST(Stacks, RefusesAnImpossibleSize) {
  EXPECT_THROW(Stacks(1, std::size_t{1} << 63, false), InputError);
}

}  // namespace
}  // namespace tutti::os
