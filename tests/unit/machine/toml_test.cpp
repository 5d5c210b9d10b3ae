#include <gmock/gmock.h>

#include <map>
#include <random>

#include "files.hpp"
#include "frontends/smpi/xml/as_toml.hpp"
#include "frontends/toml/machine_file.hpp"

namespace tutti::machine {
namespace {

using testing::HasSubstr;

// Gives the TOML of an XML platform, once its routes are found to be the same, link for link.
std::string faithful_toml(const std::string& xml) {
  const ScratchFile file(xml);
  std::string text = as_toml(file.path());
  const auto original = load(file.path());
  const auto copy = MachineFile(ScratchFile(text).path()).build();
  EXPECT_EQ(copy->host_count(), original->host_count());

  std::map<LinkId, LinkId> there;
  std::map<LinkId, LinkId> back;
  const auto is_twin = [&](const Link& a, const Link& b) {
    return a.sharing == b.sharing && a.bandwidth == b.bandwidth && a.latency == b.latency &&
           there.emplace(a.id, b.id).first->second == b.id &&
           back.emplace(b.id, a.id).first->second == a.id;
  };
  for (HostId from = 0; from < original->host_count(); ++from) {
    EXPECT_EQ(copy->host_name(from), original->host_name(from));
    for (HostId to = 0; to < original->host_count(); ++to) {
      if (from == to) continue;
      Route ours;
      Route theirs;
      original->route(from, to, ours);
      copy->route(from, to, theirs);
      EXPECT_TRUE(std::ranges::equal(ours, theirs, is_twin)) << from << " to " << to << "\n" << xml;
    }
  }
  return text;
}

// Each letter of `members` is a host 'h' or a router 'r'. They are called m0, m1 and so on.
std::string zone_xml(const std::string& routing, std::string_view members,
                     const std::vector<std::pair<int, int>>& cables) {
  std::string xml = "<platform version='4.1'><zone id='z' routing='" + routing + "'>";
  for (std::size_t i = 0; i < members.size(); ++i) {
    xml += members[i] == 'h' ? fmt::format("<host id='m{}' speed='1Gf'/>", i)
                             : fmt::format("<router id='m{}'/>", i);
  }
  for (const auto& [from, to] : cables) {
    const bool duplex = (from + to) % 2 == 0;
    xml += fmt::format(
        "<link id='l{0}-{1}' bandwidth='1GBps' sharing_policy='{2}'/>"
        "<route src='m{0}' dst='m{1}'><link_ctn id='l{0}-{1}' direction='{3}'/></route>",
        from, to, duplex ? "SPLITDUPLEX" : "SHARED", duplex ? "DOWN" : "NONE");
  }
  return xml + "</zone></platform>";
}

TEST(AsToml, KeepsTheShapeOfACluster) {
  const std::pair<const char*, const char*> cases[] = {
      {"bb_bw='2kBps' bb_lat='2s' bb_sharing_policy='FATPIPE' limiter_link='3kBps'", "crossbar"},
      {"topology='TORUS' topo_parameters='4,1,3' sharing_policy='SHARED'", "torus"},
      {"topology='FAT_TREE' topo_parameters='2;4,3;1,2;1,2'", "fat-tree"},
      {"topology='FAT_TREE' topo_parameters='1;12;1;65'", "routes"},  // more cables than TOML's
      {"topology='DRAGONFLY' topo_parameters='2,2;1,1;3,1;2'", "dragonfly"},
      {"topology='DRAGONFLY' topo_parameters='2,2;3,1;2,1;1'", "dragonfly"}};
  for (const auto& [attributes, topology] : cases) {
    EXPECT_THAT(faithful_toml(cluster_xml(12, attributes)),
                HasSubstr(fmt::format("topology = \"{}\"", topology)));
  }
}

TEST(AsToml, WritesAGraphOnlyWhereItHasTheSameRoutes) {
  std::mt19937 random(1);
  std::map<bool, int> count_by_is_graph;
  for (int round = 0; round < 200; ++round) {
    std::string members = "hhhhhrrr";
    if (round % 3 > 0) std::ranges::shuffle(members, random);
    std::vector<std::pair<int, int>> cables;
    for (int to = 1; to < 8; ++to) {
      const auto parent = static_cast<int>(random() % to);
      for (int from = 0; from < to; ++from)
        if (from == parent || random() % 6 == 0) cables.emplace_back(from, to);
    }
    std::ranges::shuffle(cables, random);
    const std::string xml = zone_xml(round % 2 == 0 ? "Floyd" : "Dijkstra", members, cables);
    ++count_by_is_graph[faithful_toml(xml).find("\"graph\"") != std::string::npos];
  }
  EXPECT_GT(count_by_is_graph[true], 50);
  EXPECT_GT(count_by_is_graph[false], 10);
}

TEST(AsToml, TakesAFullZoneForAGraphIfAllItsHostsAreJoined) {
  EXPECT_THAT(faithful_toml(zone_xml("Full", "hhh", {{0, 1}, {0, 2}, {1, 2}})),
              HasSubstr("\"graph\""));
  const ScratchFile chain(zone_xml("Full", "hhh", {{0, 1}, {1, 2}}));
  EXPECT_THAT(refusal([&] { as_toml(chain.path()); }), HasSubstr("no route from 'm0' to 'm2'"));
}

TEST(AsToml, RefusesANameThatWouldBecomeAList) {
  const ScratchFile file(
      "<platform version='4.1'><zone id='z' routing='Full'><host id='n[1]' speed='1Gf'/></zone>"
      "</platform>");
  EXPECT_THAT(refusal([&] { as_toml(file.path()); }), HasSubstr("'n[1]' has a bracket"));
}

}  // namespace
}  // namespace tutti::machine
