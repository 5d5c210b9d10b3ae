#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "../datatype/error_of.hpp"
#include "api/mpi/comm/group_algebra.hpp"

namespace tutti::mpi {
namespace {

using Members = std::vector<kernel::Rank>;

constexpr int universe = 12;

Members members_of(const Group& group) {
  Members members(group.size());
  for (int rank = 0; rank < group.size(); ++rank) {
    members[rank] = group.world_rank(rank);
  }
  return members;
}

Members random_subset(std::mt19937& random, int size) {
  Members members(size);
  std::iota(members.begin(), members.end(), 0);
  if (random() % 2 == 0) std::shuffle(members.begin(), members.end(), random);
  members.resize(random() % (size + 1));
  return members;
}

Members filtered(Members members, const Members& other, bool wanted) {
  std::erase_if(members, [&](int each) { return (std::ranges::count(other, each) > 0) != wanted; });
  return members;
}

TEST(Group, FindsExactlyItsMembers) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Members members = random_subset(random, universe);
    const Ref<const Group> group = Group::of(members);
    ASSERT_EQ(members_of(*group), members);
    for (int world = 0; world < universe; ++world) {
      const auto place = std::ranges::find(members, world);
      EXPECT_EQ(group->rank_of(world).value_or(members.size()), place - members.begin());
    }
  }
}

TEST(GroupAlgebra, AgreesWithPlainLists) {
  std::mt19937 random(2);
  GroupCache cache;
  for (int trial = 0; trial < 300; ++trial) {
    const Members a = random_subset(random, universe);
    const Members b = random_subset(random, universe);
    const Ref<const Group> left = Group::of(a);
    const Ref<const Group> right = Group::of(b);

    Members both = a;
    std::ranges::copy(filtered(b, a, false), std::back_inserter(both));
    EXPECT_EQ(members_of(*unite(cache, *left, *right)), both);
    EXPECT_EQ(members_of(*intersect(cache, *left, *right)), filtered(a, b, true));
    EXPECT_EQ(members_of(*subtract(cache, *left, *right)), filtered(a, b, false));
    EXPECT_EQ(compare(*left, *right) == Likeness::identical, a == b);
    EXPECT_EQ(compare(*left, *right) != Likeness::unequal, std::ranges::is_permutation(a, b));

    const Members ranks = random_subset(random, left->size());
    Members picked;
    std::ranges::transform(ranks, std::back_inserter(picked), [&](int rank) { return a[rank]; });
    EXPECT_EQ(members_of(*include(cache, *left, ranks)), picked);
    EXPECT_EQ(members_of(*exclude(cache, *left, ranks)), filtered(a, picked, false));
  }
}

TEST(GroupAlgebra, TakesRangesInBothDirections) {
  GroupCache cache;
  const RankRange ranges[] = {{9, 2, -3}, {0, 2, 2}};
  EXPECT_EQ(members_of(*include(cache, *Group::progression(100, 10), ranges)),
            (Members{109, 106, 103, 100, 102}));
}

TEST(GroupAlgebra, RefusesBadRanks) {
  GroupCache cache;
  const Ref<const Group> group = Group::progression(0, 4);
  const RankRange endless[] = {{0, 3, 0}};
  const RankRange far[] = {{0, 2'000'000'000, 1}};
  EXPECT_EQ(oracle::error_of([&] { include(cache, *group, Members{1, 2, 1}); }), ErrorClass::rank);
  EXPECT_EQ(oracle::error_of([&] { exclude(cache, *group, Members{-1}); }), ErrorClass::rank);
  EXPECT_EQ(oracle::error_of([&] { include(cache, *group, far); }), ErrorClass::rank);
  EXPECT_EQ(oracle::error_of([&] { include(cache, *group, endless); }), ErrorClass::arg);
}

TEST(GroupCache, GivesEveryRankTheSameCopyEvenAfterTheFirstHasFreedIt) {
  GroupCache cache;
  const Ref<const Group> world = Group::progression(0, 1000);
  const std::int64_t first = exclude(cache, *world, Members{5})->serial();
  EXPECT_EQ(exclude(cache, *world, Members{5})->serial(), first);
}

TEST(GroupCache, ForgetsOnlyGroupsThatNobodyHolds) {
  GroupCache cache;
  const auto find = [&](int key) {
    return cache.find_or_make(GroupCache::Recipe::shared, {key},
                              [] { return Group::progression(0, 1'000'000); });
  };
  const Ref<const Group> held = find(0);
  const std::int64_t dropped = find(1)->serial();
  for (int key = 2; key < 100; ++key) {
    find(key);
  }
  EXPECT_EQ(find(0).get(), held.get());
  EXPECT_NE(find(1)->serial(), dropped);
}

}  // namespace
}  // namespace tutti::mpi
