// What the native routings carry, against the capacities that follow from counting cables.

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "files.hpp"
#include "frontends/toml/machine_file.hpp"

namespace tutti::machine {
namespace {

// Cables have 1000 bytes/s and 1 s, unless the keys say otherwise.
std::unique_ptr<Machine> native_machine(const std::string& keys, const std::string& routing) {
  const ScratchFile file(
      fmt::format("version = 1\n[network]\nlatency = '1s'\nrouting = '{}'\n{}\n{}", routing,
                  keys.find("\nbandwidth") == keys.npos ? "bandwidth = '1kB/s'" : "", keys));
  return MachineFile(file.path()).build();
}

// One node on each router, whose own cable never limits.
std::string dragonfly_keys(int groups, int chassis, int routers, int group_cables = 1) {
  return fmt::format(
      "topology = 'dragonfly'\ngroups = {}\nchassis = {}\nrouters = {}\nnodes_per_router = 1\n"
      "group_cables = {}\nbandwidth = '1GB/s'\nswitch_bandwidth = '1kB/s'\n",
      groups, chassis, routers, group_cables);
}

Route route_between(const Machine& machine, HostId from, HostId to) {
  Route route;
  machine.route(from, to, route);
  return route;
}

// In cables: what each node can send, if it divides that evenly among these distances.
double throughput(const Machine& machine, const std::vector<HostId>& shifts) {
  std::map<LinkId, double> loads;
  double highest = 0;
  for (HostId from = 0; from < machine.host_count(); ++from) {
    for (const HostId shift : shifts) {
      for (const Link& link : route_between(machine, from, (from + shift) % machine.host_count()))
        highest = std::max(highest, loads[link.id] += 1000 / link.bandwidth);
    }
  }
  return static_cast<double>(shifts.size()) / highest;
}

double uniform_throughput(const Machine& machine) {
  std::vector<HostId> shifts(machine.host_count() - 1);
  std::iota(shifts.begin(), shifts.end(), 1);
  return throughput(machine, shifts);
}

TEST(AdaptiveDragonfly, GivesUniformTrafficTheCapacityOfMinimalRoutes) {
  for (const std::string& keys :
       {dragonfly_keys(1, 1, 16), dragonfly_keys(1, 6, 16), dragonfly_keys(1, 5, 1),
        dragonfly_keys(9, 1, 8), dragonfly_keys(12, 3, 4), dragonfly_keys(8, 1, 8, 64)}) {
    const double minimal = uniform_throughput(*native_machine(keys, "static"));
    EXPECT_NEAR(uniform_throughput(*native_machine(keys, "adaptive")), minimal, 1e-6) << keys;
  }
  EXPECT_NEAR(uniform_throughput(*native_machine(dragonfly_keys(1, 1, 16), "adaptive")), 15, 1e-6);
}

// A member has its direct cable, and shares each of its others with the second hop of a detour.
TEST(AdaptiveDragonfly, GivesAnAdversaryHalf) {
  const std::string one_group = dragonfly_keys(1, 1, 16);
  EXPECT_NEAR(throughput(*native_machine(one_group, "static"), {1}), 1, 1e-9);
  EXPECT_NEAR(throughput(*native_machine(one_group, "adaptive"), {1}), 1 + 14 / 2.0, 1e-9);
  const std::string groups = dragonfly_keys(9, 1, 8);
  EXPECT_NEAR(throughput(*native_machine(groups, "static"), {8}), 1.0 / 8, 1e-9);
  EXPECT_NEAR(throughput(*native_machine(groups, "adaptive"), {8}), (1 + 7 / 2.0) / 8, 1e-9);
}

TEST(AdaptiveDragonfly, HasItsDetoursScaledWithTheirFamily) {
  const std::string keys = dragonfly_keys(1, 1, 16) + "[scale.local]\nbandwidth = 2";
  EXPECT_NEAR(uniform_throughput(*native_machine(keys, "adaptive")), 30, 1e-6);
}

TEST(DragonflyPlus, CarriesWhatItsCablesAllow) {
  const std::string keys =
      "topology = 'dragonfly+'\ngroups = 5\nleaves = 3\nnodes_per_leaf = 4\nspines = 2\n";
  const auto carried = [&](const std::string& more, const char* routing, HostId shift) {
    return throughput(*native_machine(keys + more, routing), {shift});
  };
  // By default 12 cables leave a group, 3 for each other one.
  EXPECT_NEAR(carried("", "static", 12), 3.0 / 12, 1e-9);
  EXPECT_NEAR(carried("", "spread", 12), 3.0 / 12, 1e-9);
  EXPECT_NEAR(carried("group_cables = 1", "adaptive", 12), (1 + 3 / 2.0) / 12, 1e-9);
  for (const char* routing : {"static", "spread", "adaptive"})
    EXPECT_NEAR(carried("group_cables = 12", routing, 4), 2.0 / 4, 1e-9) << routing;
  for (const char* routing : {"spread", "adaptive"}) {
    EXPECT_NEAR(uniform_throughput(*native_machine(keys + "group_cables = 1", routing)),
                59.0 / (12 * 12), 1e-9);
  }
  const auto machine = native_machine(keys, "static");
  EXPECT_THAT(machine->enclosures(29), testing::FieldsAre(7, 2));
  EXPECT_EQ(machine->link_name(route_between(*machine, 0, 29)[2].id).substr(0, 7), "global-");
}

TEST(AdaptiveFatTree, AddsUpTheLimitersOfItsSpines) {
  const std::string keys =
      "topology = 'fat-tree'\nchildren = [2, 8]\nparents = [1, 2]\nlimiter = '100B/s'";
  for (const char* routing : {"static", "adaptive"})
    EXPECT_NEAR(throughput(*native_machine(keys, routing), {2}), 2 * 0.1 / 16, 1e-9) << routing;
}

std::string random_shape(std::mt19937& random) {
  const auto some = [&] { return 1 + random() % 3; };
  const auto kind = random() % 4;
  const std::string common = fmt::format("groups = {}\ngroup_cables = {}\n", 2 * some(), some());
  if (kind == 0) return fmt::format("topology = 'torus'\nsides = [{}, 4, {}]\n", some(), some());
  if (kind == 1) {
    return fmt::format("topology = 'dragonfly+'\n{}leaves = {}\nspines = {}\nnodes_per_leaf = {}\n",
                       common, some(), some(), some());
  }
  return fmt::format("topology = 'dragonfly'\n{}chassis = {}\nrouters = {}\nnodes_per_router = 1\n",
                     common, some(), some());
}

double latency_between(const Machine& machine, HostId from, HostId to) {
  double latency = 0;
  for (const Link& link : route_between(machine, from, to))
    latency += link.latency;
  return latency;
}

TEST(NativeRoutes, JoinUpAndKeepTheirLatencyWhenTheyAdapt) {
  std::mt19937 random(1);
  for (int round = 0; round < 24; ++round) {
    const std::string keys = random_shape(random) + (round % 2 == 0 ? "limiter = '1B/s'" : "");
    SCOPED_TRACE(keys);
    const auto fixed = native_machine(keys, "static");
    const auto adaptive = native_machine(keys, "adaptive");
    std::map<LinkId, double> bandwidths;
    for (HostId from = 0; from < fixed->host_count(); ++from) {
      for (HostId to = 0; to < fixed->host_count(); ++to) {
        if (from == to) continue;
        Junction at = from;
        for (const Link& link : route_between(*fixed, from, to)) {
          const Ends ends = fixed->link_ends(link.id).value_or(Ends{~at, ~at});
          ASSERT_EQ(std::exchange(at, ends.to), ends.from) << fixed->link_name(link.id);
        }
        ASSERT_EQ(at, to);
        ASSERT_EQ(latency_between(*adaptive, from, to), latency_between(*fixed, from, to));
        for (const Link& link : route_between(*adaptive, from, to)) {
          ASSERT_TRUE(adaptive->link_ends(link.id));
          ASSERT_EQ(bandwidths.emplace(link.id, link.bandwidth).first->second, link.bandwidth);
        }
      }
    }
  }
}

TEST(NativeRoutes, MayBeAskedToAdaptOnEveryTopology) {
  for (const char* keys :
       {"topology = 'crossbar'\n", "topology = 'graph'\n[link.a]\nfrom = 'a'\nto = 'b'\n",
        "topology = 'routes'\n[link.l]\n[route.a]\nb = 'l_UP'\n"}) {
    const std::string all = std::string(keys) + "[nodes]\nnames = 'a, b'";
    EXPECT_EQ(route_between(*native_machine(all, "adaptive"), 0, 1)[0].bandwidth, 1000);
    EXPECT_THAT(refusal([&] { native_machine(all, "adaptiv"); }), testing::HasSubstr("'adaptive'"));
  }
}

}  // namespace
}  // namespace tutti::machine
