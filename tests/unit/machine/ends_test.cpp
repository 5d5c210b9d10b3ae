// The ends of links against routes: each link must start where the one before it ended.

#include <gtest/gtest.h>

#include <set>

#include "files.hpp"

namespace tutti::machine {
namespace {

// Gives the number of switches that the routes pass.
std::size_t expect_joined_routes(const Machine& platform) {
  std::set<Junction> switches;
  for (HostId from = 0; from < platform.host_count(); ++from) {
    for (HostId to = 0; to < platform.host_count(); ++to) {
      Route route;
      if (from != to) platform.route(from, to, route);
      Junction at = from;
      for (const Link& link : route) {
        const Ends ends = platform.link_ends(link.id).value_or(Ends{~at, ~at});
        EXPECT_EQ(ends.from, at) << platform.link_name(link.id);
        at = ends.to;
        if (!is_host(at)) switches.insert(at);
      }
      EXPECT_EQ(at, to);
    }
  }
  return switches.size();
}

std::size_t switches_of(int hosts, const std::string& shape) {
  SCOPED_TRACE(shape);
  return expect_joined_routes(*load_text(cluster_xml(hosts, shape + " limiter_link='1Bps'")));
}

TEST(LinkEnds, JoinUpAlongEveryRoute) {
  EXPECT_EQ(switches_of(5, "bb_bw='9kBps'"), 1);
  EXPECT_EQ(switches_of(24, "topology='TORUS' topo_parameters='3,1,2,4'"), 0);
  EXPECT_EQ(switches_of(24, "topology='FAT_TREE' topo_parameters='3;2,3,4;1,2,2;1,2,1'"),
            12 + 8 + 4);
  EXPECT_EQ(switches_of(40, "topology='DRAGONFLY' topo_parameters='4,1;1,1;5,1;2'"), 20);
  EXPECT_EQ(switches_of(8, "topology='DRAGONFLY' topo_parameters='1,1;4,1;1,1;2'"), 4);
}

}  // namespace
}  // namespace tutti::machine
