#include "machine/topologies/common/shortest_paths.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <random>

namespace tutti::machine {
namespace {

using Edges = std::vector<ShortestPaths::Edge>;
using Chain = std::vector<ShortestPaths::EdgeId>;
using Chains = std::vector<std::vector<Chain>>;  // by source and target

// Sparse, with many ties, one-way edges and stubs.
Edges random_graph(MemberId members, std::mt19937& random) {
  Edges edges;
  const auto percent = static_cast<unsigned>(3 + random() % 25);
  for (MemberId one = 0; one < members; ++one) {
    for (MemberId other = 0; other < one; ++other) {
      if (random() % 100 >= percent) continue;
      if (random() % 8 != 0) edges.push_back({one, other, 1 + random() % 2});
      if (random() % 8 != 0) edges.push_back({other, one, 1 + random() % 2});
    }
  }
  std::ranges::shuffle(edges, random);
  return edges;
}

Chains floyd_and_warshall(MemberId members, const Edges& edges) {
  constexpr std::uint64_t far = 1'000'000;
  Chains chains(members, std::vector<Chain>(members));
  std::vector lengths(members, std::vector(members, far));
  for (ShortestPaths::EdgeId id = 0; id < edges.size(); ++id) {
    chains[edges[id].from][edges[id].to] = {id};
    lengths[edges[id].from][edges[id].to] = edges[id].length;
  }
  for (MemberId relay = 0; relay < members; ++relay) {
    for (MemberId from = 0; from < members; ++from) {
      for (MemberId to = 0; to < members; ++to) {
        if (lengths[from][relay] + lengths[relay][to] >= lengths[from][to]) continue;
        lengths[from][to] = lengths[from][relay] + lengths[relay][to];
        chains[from][to] = chains[from][relay];
        std::ranges::copy(chains[relay][to], std::back_inserter(chains[from][to]));
      }
    }
  }
  return chains;
}

TEST(ShortestPaths, AreFloydAndWarshalls) {
  std::mt19937 random(1);
  for (int graph = 0; graph < 200; ++graph) {
    const MemberId members = 2 + random() % 16;
    const Edges edges = random_graph(members, random);
    const Chains expected = floyd_and_warshall(members, edges);
    const ShortestPaths paths(members, edges, ShortestPaths::Ties::floyd);
    for (MemberId question = 0; question < 2 * members * members; ++question) {
      const MemberId from = random() % members;
      const MemberId to = random() % members;
      ASSERT_EQ(paths.find(from, to), expected[from][to]) << graph << ": " << from << " " << to;
    }
  }
}

TEST(ShortestPaths, DoNotDependOnEarlierQuestions) {
  std::mt19937 random(2);
  for (int graph = 0; graph < 60; ++graph) {
    const MemberId members = 2 + random() % 16;
    const Edges edges = random_graph(members, random);
    const ShortestPaths used(members, edges, ShortestPaths::Ties::dijkstra);
    for (MemberId from = 0; from < members; ++from) {
      used.find(from, from);
      for (MemberId to = 0; to < members; ++to) {
        const ShortestPaths fresh(members, edges, ShortestPaths::Ties::dijkstra);
        ASSERT_EQ(fresh.find(from, to), used.find(from, to)) << graph << ": " << from << " " << to;
      }
    }
  }
}

// The work for one route from each host of a leaf-spine network, divided by the hosts.
std::uint64_t work_for_a_route(MemberId leaves, MemberId cables_of_a_host) {
  constexpr MemberId spines = 4;
  const MemberId hosts = 8 * leaves;
  Edges edges;
  const auto join = [&](MemberId one, MemberId other) {
    edges.insert(edges.end(), {{one, other, 1}, {other, one, 1}});
  };
  for (MemberId host = 0; host < hosts; ++host) {
    for (MemberId cable = 0; cable < cables_of_a_host; ++cable)
      join(host, hosts + (host / 8 ^ cable));
  }
  for (MemberId leaf = 0; leaf < leaves; ++leaf) {
    for (MemberId spine = 0; spine < spines; ++spine)
      join(hosts + leaf, hosts + leaves + spine);
  }
  const ShortestPaths paths(hosts + leaves + spines, edges, ShortestPaths::Ties::floyd);
  for (MemberId host = 0; host < hosts; ++host)
    EXPECT_EQ(paths.find(host, (host + hosts / 2) % hosts).size(), 4);
  return paths.work() / hosts;
}

TEST(ShortestPaths, CostNoMoreInALargerNetwork) {
  for (const MemberId cables : {1, 2})
    EXPECT_LE(work_for_a_route(512, cables), work_for_a_route(64, cables));
}

}  // namespace
}  // namespace tutti::machine
