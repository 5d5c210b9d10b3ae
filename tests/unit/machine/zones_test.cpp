#include <gmock/gmock.h>

#include <random>

#include "files.hpp"
#include "machine/placement.hpp"
#include "machine/topologies/common/shortest_paths.hpp"

namespace tutti::machine {
namespace {

using testing::HasSubstr;

const std::string site_xml = R"(<platform version="4.1">
<zone id="site" routing="Floyd">
  <cluster id="red" prefix="r" suffix="" radical="1-12" speed="2Gf" bw="8kBps" lat="1s" bb_bw="9kBps"/>
  <zone id="lab" routing="Full">
    <host id="a" speed="3Gf,1Gf" pstate="1" core="4"/> <host id="b" speed="1Gf"/> <router id="door"/>
    <link id="wire" bandwidth="1kBps"/>
    <route src="a" dst="door"><link_ctn id="wire"/></route>
  </zone>
  <link id="trunk" bandwidth="4kBps" latency="2s" sharing_policy="SPLITDUPLEX"/>
  <zoneRoute src="red" dst="lab" gw_src="rred_router" gw_dst="door">
    <link_ctn id="trunk" direction="UP"/>
  </zoneRoute>
</zone></platform>)";

std::string site_with(const std::string& before, const std::string& after) {
  std::string text = site_xml;
  return text.replace(text.find(before), before.size(), after);
}

std::string links_between(const Machine& platform, const char* from, const char* to) {
  Route route;
  platform.route(*platform.find_host(from), *platform.find_host(to), route);
  std::string names;
  for (const Link& link : route)
    names += (names.empty() ? "" : " ") + platform.link_name(link.id);
  return names;
}

TEST(Zones, AreCrossedThroughTheirGateways) {
  const auto site = load_text(site_xml);
  EXPECT_EQ(links_between(*site, "r7", "a"), "red_link_7_UP red_backbone trunk_UP wire");
  EXPECT_EQ(links_between(*site, "a", "r7"), "wire trunk_DOWN red_backbone red_link_7_DOWN");
  EXPECT_EQ(links_between(*site, "b", "b"), "__loopback__");
  EXPECT_THAT(refusal([&] { links_between(*site, "a", "b"); }), HasSubstr("from 'a' to 'b'"));
  EXPECT_EQ(site->host_speed(*site->find_host("a")), 1e9);
  EXPECT_EQ(site->host_cores(*site->find_host("a")), 4U);
  EXPECT_EQ(site->find_host("door"), std::nullopt);
  EXPECT_NE(site->enclosures(0).leaf, site->enclosures(12).leaf);
}

TEST(Zones, MayUseTheLinksOfACluster) {
  const auto site = load_text(
      site_with(R"(<link_ctn id="wire"/>)",
                "<link_ctn id='red_link_3' direction='DOWN'/><link_ctn id='red_backbone'/>"));
  EXPECT_EQ(links_between(*site, "r1", "a"),
            "red_link_1_UP red_backbone trunk_UP red_backbone red_link_3_UP");
}

TEST(Zones, AreFilledByNameWithoutStrandedHosts) {
  const auto site = load_text(
      site_with("<link id=\"trunk",
                "<zone id='z' routing='None'><host id='admin' speed='0'/></zone><link id=\"trunk"));
  std::string names;
  const Placement placement = Placement::by_default(*site, 15);
  for (const HostId host : placement.hosts())
    names += site->host_name(host) + " ";
  EXPECT_EQ(names, "a b r1 r10 r11 r12 r2 r3 r4 r5 r6 r7 r8 r9 a ");
}

TEST(Zones, FaultsAreNamed) {
  const auto cluster = [](const char* prefix, const char* radical) {
    return fmt::format(
        "<cluster id='c' prefix='{}' suffix='' radical='{}' speed='1' bw='1' lat='0'/>"
        "</zone></platform>",
        prefix, radical);
  };
  const std::string end = "</zone></platform>";
  const std::string cases[][3] = {
      {"id=\"b\"", "id='r12'", ":5: <host> id='r12': the name 'r12' is declared twice"},
      {"id=\"b\"", "id='site'", "'site' is declared twice"},
      {end, cluster("r", "12-20"), "two clusters have a host 'r12'"},
      {end, cluster("r1", "2-9"), "two clusters have a host 'r12'"},
      {end, cluster("x", "1-16777210"), "at most 16777216 hosts"},
      {"id=\"wire\" band", "id='trunk_UP' band", "the link 'trunk_UP' is declared twice"},
      {"pstate=\"1\"", "pstate='2'", "from 0 to 1"},
      {"core=\"4\"", "state='OFF'", "go off are not supported"},
      {"core=\"4\"", "speed_file='/dev/zero'", "there is no such file"},
      {"dst=\"door\"", "dst='dor'",
       ":7: <route> dst='dor': there is no such host, router or zone; did you mean 'door'?"},
      {"dst=\"door\"", "dst='r1'", "belongs to the zone 'red'"},
      {"gw_dst=\"door\"", "gw_dst='r1'", "inside its zone, 'lab'"},
      {" direction=\"UP\"", "", "is SPLITDUPLEX"},
      {"<link_ctn id=\"wire\"/>", "", "at least one <link_ctn>"},
      {"</route>", "</route><route src='door' dst='a'><link_ctn id='trunk_UP'/></route>",
       "symmetrical=\"NO\""},
      {"\"Full\"", "'Cluster'", "takes no routes"},
      {"\"Full\"", "'Flyod'", "did you mean 'Floyd'"},
      {"<router", "<peer id='p'/><router", "routing=\"Vivaldi\""},
      {"<router", "<trace_connect trace='t' element='a'/><router", "no such <trace>"},
  };
  for (const auto& [before, after, message] : cases) {
    const std::string text = site_with(before, after);
    EXPECT_THAT(refusal([&] { load_text(text); }), HasSubstr(message));
  }
}

TEST(Zones, RefuseWifiOnlyWhenAMessageNeedsIt) {
  const auto site = load_text(site_with("\"1kBps\"", "'54Mbps,11Mbps' sharing_policy='WIFI'"));
  EXPECT_EQ(links_between(*site, "r1", "r2"), "red_link_1_UP red_backbone red_link_2_DOWN");
  EXPECT_THAT(refusal([&] { links_between(*site, "r1", "a"); }),
              HasSubstr(":7: messages over the WIFI link 'wire'"));
}

TEST(Zones, TakeWhatOtherFilesHold) {
  const ScratchFile profile("# load\r\n1 0.25\r\n");
  const ScratchFile part("<host id='c' power='1e9' availability='0.5' availability_file='" +
                         profile.path() + "'/>");
  const std::string include = "<include file='" + part.path() + "'/>";
  const auto site = load_text(site_with("<router", include + "<router"));
  const Profile& speed = *site->speed_profile(*site->find_host("c"));
  EXPECT_EQ(speed.at(0).value, 0.5);
  EXPECT_EQ(speed.at(1).value, 0.25);
  EXPECT_THAT(refusal([&] { load_text(site_with("<router", include + include + "<router")); }),
              HasSubstr("included twice"));
}

TEST(Profile, StepsAndRepeats) {
  const Profile profile("1 2\n% a comment\n3 5\nLOOPAFTER 4\n", 9);
  const double expected[][3] = {{0, 9, 1},   {1, 2, 3},  {3, 5, 8},
                                {7.5, 5, 8}, {8, 2, 10}, {703, 5, 708}};
  for (const auto& [date, value, until] : expected) {
    EXPECT_EQ(profile.at(date).value, value) << date;
    EXPECT_EQ(profile.at(date).until, until) << date;
  }
  for (const char* text :
       {"", "1", "2 1\n1 1", "0 -1", "0 1,5", "5 1\nPERIODICITY 4", "STOCHASTIC"})
    EXPECT_THROW(Profile(text, 1), InputError) << text;
}

TEST(ShortestPaths, BreakTiesAsFloydAndWarshallDo) {
  constexpr MemberId size = 12;
  constexpr std::uint64_t far = 1000;
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<ShortestPaths::Edge> edges;
    std::vector distance(size, std::vector(size, far));
    std::vector before(size, std::vector<MemberId>(size));
    for (MemberId a = 0; a < size; ++a) {
      for (MemberId b = 0; b < size; ++b) {
        if (random() % 5 > 0) continue;
        edges.push_back({a, b, distance[a][b] = 1 + random() % (a == b ? 6 : 2)});
        before[a][b] = a;
      }
    }
    for (MemberId relay = 0; relay < size; ++relay) {
      for (MemberId a = 0; a < size; ++a) {
        for (MemberId b = 0; b < size; ++b) {
          if (distance[a][relay] + distance[relay][b] >= distance[a][b]) continue;
          distance[a][b] = distance[a][relay] + distance[relay][b];
          before[a][b] = before[relay][b];
        }
      }
    }

    const ShortestPaths paths(size, edges, ShortestPaths::Ties::floyd);
    for (MemberId pair = 0; pair < size * size; ++pair) {
      const MemberId a = pair / size;
      MemberId at = pair % size;
      const std::vector<ShortestPaths::EdgeId> chain = paths.find(a, at);
      ASSERT_EQ(chain.empty(), distance[a][at] == far);
      for (auto edge = chain.rbegin(); edge != chain.rend(); ++edge) {
        ASSERT_EQ(edges[*edge].to, at);
        at = before[a][at];
        ASSERT_EQ(edges[*edge].from, at);
      }
      ASSERT_TRUE(chain.empty() || at == a);
    }
  }
}

}  // namespace
}  // namespace tutti::machine
