// Computed routes against slow ones that walk labelled nodes and name each link.

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <random>

#include "files.hpp"
#include "machine/topologies/common/divisor.hpp"

namespace tutti::machine {
namespace {

using Label = std::vector<int>;

std::string joined(const Label& numbers) {
  std::string text;
  for (const int number : numbers)
    text += (text.empty() ? "" : ",") + std::to_string(number);
  return text;
}

int product(const Label& numbers, std::size_t count) {
  return std::accumulate(numbers.begin(), numbers.begin() + count, 1, std::multiplies());
}

Label label_of(int index, const Label& radices) {
  Label digits;
  for (const int radix : radices) {
    digits.push_back(index % radix);
    index /= radix;
  }
  return digits;
}

struct NamedRoute {
  bool duplex;
  bool limited;
  std::vector<std::pair<std::string, double>> links;

  void cable(const std::string& name, bool forward, int width = 1) {
    links.emplace_back(name + (!duplex ? "" : forward ? "+" : "-"), 1000.0 * width);
  }
  void limiter(const std::string& node) {
    if (limited) links.emplace_back("limiter " + node, 700.0);
  }
};

using Walk = std::function<void(int from, int to, NamedRoute& route)>;

// Ids must stand one to one for names, over all routes.
void expect_routes(int hosts, const std::string& shape, std::mt19937& random, const Walk& walk) {
  const bool duplex = random() % 2;
  const bool limited = random() % 2;
  const std::string xml = cluster_xml(hosts, shape + (duplex ? "" : " sharing_policy='SHARED'") +
                                                 (limited ? " limiter_link='700Bps'" : ""));
  SCOPED_TRACE(xml);
  const auto platform = load_text(xml);
  std::map<std::string, LinkId> ids;
  std::map<LinkId, std::string> names;
  for (int trial = 0; trial < 120; ++trial) {
    const int from = random() % hosts;
    const int to = random() % hosts;
    NamedRoute expected{duplex, limited};
    walk(from, to, expected);
    if (expected.links.empty()) expected.links.emplace_back(fmt::format("self {}", from), 10e9);
    Route route;
    platform->route(from, to, route);
    ASSERT_EQ(route.size(), expected.links.size()) << from << " to " << to;
    for (std::size_t i = 0; i < route.size(); ++i) {
      const auto& [name, bandwidth] = expected.links[i];
      ASSERT_LT(route[i].id, platform->link_count());
      ASSERT_EQ(route[i].bandwidth, bandwidth) << name;
      ASSERT_EQ(ids.try_emplace(name, route[i].id).first->second, route[i].id) << name;
      ASSERT_EQ(names.try_emplace(route[i].id, name).first->second, name);
    }
  }
}

Label random_counts(std::size_t length, int most, std::mt19937& random) {
  Label counts(length);
  for (int& count : counts)
    count = 1 + random() % most;
  return counts;
}

void walk_torus(const Label& sizes, int from, int to, NamedRoute& route) {
  Label at = label_of(from, sizes);
  const Label goal = label_of(to, sizes);
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const int size = sizes[axis];
    while (at[axis] != goal[axis]) {
      const int ahead = (goal[axis] - at[axis] + size) % size;
      const bool forward = ahead == size - ahead ? at[axis] != size / 2 : ahead < size - ahead;
      Label next = at;
      next[axis] = (at[axis] + (forward ? 1 : size - 1)) % size;
      route.limiter(joined(at));
      route.cable(fmt::format("{} axis {}", joined(forward ? at : next), axis), forward);
      at = next;
    }
  }
  route.limiter(joined(at));
}

TEST(Routes, OfATorus) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 15; ++trial) {
    const Label sizes = random_counts(1 + trial % 3, 6, random);
    expect_routes(product(sizes, sizes.size()),
                  "topology='TORUS' topo_parameters='" + joined(sizes) + "'", random,
                  std::bind_front(walk_torus, sizes));
  }
}

void walk_fat_tree(const Label& children, const Label& parents, const Label& cables, int from,
                   int to, NamedRoute& route) {
  Label at = label_of(from, children);
  const Label goal = label_of(to, children);
  std::size_t level = 0;
  const auto node = [&] { return fmt::format("{}:{}", level, joined(at)); };
  route.limiter(node());
  do {
    const int choice = to / product(parents, level) % (parents[level] * cables[level]);
    const std::string child = node();
    const int cable = choice / parents[level];
    at[level] = choice % parents[level];
    ++level;
    route.cable(fmt::format("{} {} {}", child, node(), cable), true);
    route.limiter(node());
  } while (!std::equal(at.begin() + level, at.end(), goal.begin() + level));

  int port = std::numeric_limits<int>::max();
  while (level > 0) {
    const std::string parent = node();
    --level;
    at[level] = goal[level];
    int cable = from % cables[level];
    for (int other = cables[level] - 1; other >= 0; --other)
      if (at[level] + other * children[level] > port) cable = other;
    port = at[level] + cable * children[level];
    route.cable(fmt::format("{} {} {}", node(), parent, cable), false);
    route.limiter(node());
  }
}

TEST(Routes, OfAFatTree) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 24; ++trial) {
    const std::size_t height = 1 + trial % 4;
    const Label children = random_counts(height, 3, random);
    const Label parents = random_counts(height, 3, random);
    const Label cables = random_counts(height, 3, random);
    expect_routes(product(children, height),
                  fmt::format("topology='FAT_TREE' topo_parameters='{};{};{};{}'", height,
                              joined(children), joined(parents), joined(cables)),
                  random, std::bind_front(walk_fat_tree, children, parents, cables));
  }
}

// Cables are 2 wide in a chassis, 3 between chassis and 4 between groups.
void walk_dragonfly(const Label& sizes, int from, int to, NamedRoute& route) {
  enum { place, chassis, group };
  const Label routers(sizes.begin() + 1, sizes.end());
  Label at = label_of(from / sizes[0], routers);
  const Label goal = label_of(to / sizes[0], routers);
  const auto hop = [&](const Label& next, int width) {
    if (next == at) return;
    route.limiter(joined(at));
    route.cable(joined(std::min(at, next)) + " " + joined(std::max(at, next)), at < next, width);
    at = next;
  };
  route.limiter(fmt::format("host {}", from));
  route.cable(fmt::format("host {}", from), true);
  if (at[group] != goal[group]) {
    hop({goal[group], at[chassis], at[group]}, 2);
    hop({goal[group], 0, at[group]}, 3);
    hop({at[group], 0, goal[group]}, 4);
  }
  if (at[place] != goal[place]) {
    hop({goal[place], at[chassis], at[group]}, 2);
    at[chassis] = 0;
  }
  hop(goal, 3);
  route.limiter(joined(goal));
  route.cable(fmt::format("host {}", to), false);
  route.limiter(fmt::format("host {}", to));
}

TEST(Routes, OfADragonfly) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 15; ++trial) {
    Label sizes = random_counts(4, 4, random);  // hosts, routers, chassis, groups
    sizes[1] = std::max(sizes[1], sizes[3]);
    expect_routes(product(sizes, 4),
                  fmt::format("topology='DRAGONFLY' topo_parameters='{},4;{},3;{},2;{}'", sizes[3],
                              sizes[2], sizes[1], sizes[0]),
                  random, std::bind_front(walk_dragonfly, sizes));
  }
}

TEST(Routes, OfAFlatClusterWithABackbone) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 10; ++trial) {
    expect_routes(5, "bb_bw='9kBps'", random, [](int from, int to, NamedRoute& route) {
      route.limiter(std::to_string(from));
      route.cable(std::to_string(from), true);
      route.links.emplace_back("backbone", 9000);
      if (from != to || route.duplex) route.cable(std::to_string(to), false);
      if (from != to) route.limiter(std::to_string(to));
    });
  }
}

TEST(Routes, ToOneselfTakeTheLoopbackAlone) {
  Route route;
  load_text(cluster_xml(4, "limiter_link='1Bps' loopback_bw='5Bps' loopback_lat='2s'"))
      ->route(3, 3, route);
  EXPECT_THAT(route, testing::ElementsAre(testing::FieldsAre(testing::_, Sharing::fat_pipe, 5, 2)));
}

TEST(Enclosures, FollowTheSwitches) {
  const auto tree =
      load_text(cluster_xml(24, "topology='FAT_TREE' topo_parameters='3;2,3,4;1,2,2;1,1,1'"));
  EXPECT_THAT(tree->enclosures(15), testing::FieldsAre(7, 2));
  const auto dragonfly =
      load_text(cluster_xml(36, "topology='DRAGONFLY' topo_parameters='2,1;2,1;3,1;3'"));
  EXPECT_THAT(dragonfly->enclosures(22), testing::FieldsAre(7, 1));
  const auto torus = load_text(cluster_xml(6, "topology='TORUS' topo_parameters='3,1,2'"));
  EXPECT_THAT(torus->torus_shape(), testing::ElementsAre(3, 1, 2));
}

TEST(Divisor, AgreesWithDivision) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 20000; ++trial) {
    const std::uint32_t divisor = std::max<std::uint32_t>(1, random() >> (trial % 32));
    const std::uint32_t any = random() >> 1;
    const std::uint32_t multiple = any - any % divisor;
    for (const std::uint32_t dividend : {any, multiple, std::max(multiple, 1U) - 1, 0x7FFFFFFFU}) {
      ASSERT_EQ(dividend / Divisor(divisor), dividend / divisor);
      ASSERT_EQ(dividend % Divisor(divisor), dividend % divisor);
    }
  }
}

}  // namespace
}  // namespace tutti::machine
