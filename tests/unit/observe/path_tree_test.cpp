#include "observe/history/path_tree.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace tutti::observe {
namespace {

using Sums = std::map<std::pair<SiteId, Activity>, sim::Time>;

Sums sums_of(const PathTree& tree, PathTree::Path path) {
  Sums sums;
  for (const PathTree::Leg& leg : tree.legs_of(path))
    sums[{SiteId{leg.site}, Activity{leg.activity}}] += leg.duration;
  return sums;
}

TEST(PathTree, PruningKeepsEachPathsSumsInBoundedRoom) {
  constexpr std::size_t heads = 7;
  constexpr SiteId sites = 4;
  for (unsigned seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    PathTree tree;
    std::vector<PathTree::Path> paths(heads);
    std::vector<Sums> expected(heads);
    std::vector<PathTree::Path*> kept(heads);
    for (std::size_t head = 0; head < heads; ++head)
      kept[head] = &paths[head];

    for (int step = 1; step <= 2000; ++step) {
      const std::size_t head = random() % heads;
      if (random() % (2 + 20 * seed) == 0) {
        const std::size_t other = random() % heads;
        paths[head] = paths[other];
        expected[head] = expected[other];
      }
      const auto site = static_cast<SiteId>(random() % sites);
      const auto activity = static_cast<Activity>(random() % 3);
      paths[head] = tree.extend(paths[head], {step, 0, site, activity});
      expected[head][{site, activity}] += step;
      if (step % 250 != 0) continue;

      tree.keep_only(kept, sim::horizon);
      ASSERT_LE(tree.size(), 2 * heads * sites * 3);
      for (std::size_t each = 0; each < heads; ++each)
        ASSERT_EQ(sums_of(tree, paths[each]), expected[each]) << "seed " << seed;
    }
  }
}

TEST(PathTree, PruningKeepsTheRanksThatTheGrainCanTellApart) {
  const auto ranks_after = [](sim::Time grain) {
    PathTree tree;
    PathTree::Path path = 0;
    for (const auto& [rank, duration] : {std::pair{1, 3}, {2, 7}, {3, 6}, {4, 4}}) {
      tree.extend(path, {1, 9});
      path = tree.extend(path, {duration, rank});
    }
    tree.keep_only(std::vector{&path}, grain);
    std::vector<kernel::Rank> ranks;
    for (const PathTree::Leg& leg : tree.legs_of(path))
      ranks.push_back(leg.rank);
    EXPECT_EQ(tree.size(), ranks.size() + 1);
    return ranks;
  };
  EXPECT_EQ(ranks_after(0), (std::vector{1, 2, 3, 4}));
  EXPECT_EQ(ranks_after(10), (std::vector{2, 3}));
  EXPECT_EQ(ranks_after(100), (std::vector{2}));
}

}  // namespace
}  // namespace tutti::observe
