#include <gmock/gmock.h>

#include "frontends/toml/machine_file.hpp"
#include "kernel/local_port.hpp"

namespace tutti::kernel {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class NoCopies final : public Memory {
  void copy(Rank /*from*/, const Region& /*source*/, Rank /*to*/,
            const Region& /*target*/) override {}
};

class ImpatientPort final : public LocalPort {
  using LocalPort::LocalPort;
  void suspend() override {}
};

// The seconds at which the ranks' bursts end, on one node whose memory gives 10 GB/s.
std::vector<double> ends_of_bursts(const std::vector<Work>& bursts,
                                   std::vector<std::string> changes) {
  changes.insert(changes.begin(), {"nodes.sockets=1", "nodes.memory_bandwidth=10GB/s"});
  const auto machine = machine::MachineFile("infiniband", machine::parse_changes(changes)).build();
  network::Network network(*machine, {.node = network::NodeModel()}, 0);
  const std::vector<machine::HostId> hosts(bursts.size());
  NoCopies memory;
  Kernel kernel(network, memory, hosts, {});
  ImpatientPort port(kernel);
  std::vector<double> ends(bursts.size(), -1);
  while (const std::optional<Turn> turn = kernel.next_turn(sim::horizon)) {
    port.begin_turn(*turn);
    if (std::exchange(ends[turn->rank], sim::to_seconds(kernel.now())) < 0)
      port.compute(bursts[turn->rank]);
  }
  return ends;
}

auto are_about(const std::vector<double>& seconds) {
  return Pointwise(DoubleNear(1e-3), seconds);
}

constexpr Work heavy_burst{.amount = 0.25, .memory_seconds = 0.75, .memory_bytes = 8e9};
constexpr Work light_burst{.amount = 0.875, .memory_seconds = 0.125, .memory_bytes = 1e9};

TEST(Cores, ABurstAloneTakesBothItsParts) {
  EXPECT_THAT(ends_of_bursts({heavy_burst}, {}), are_about({1}));
  EXPECT_THAT(ends_of_bursts({heavy_burst}, {"scale.memory=3"}), are_about({0.5}));
}

TEST(Cores, BurstsShareTheirMemoryDomain) {
  EXPECT_THAT(ends_of_bursts({heavy_burst, heavy_burst}, {}), are_about({1.6, 1.6}));
  EXPECT_THAT(ends_of_bursts({heavy_burst, heavy_burst}, {"scale.memory=0.5"}),
              are_about({3.2, 3.2}));
  EXPECT_THAT(ends_of_bursts({heavy_burst, heavy_burst, light_burst, {1}}, {}),
              are_about({1.7, 1.7, 1, 1}));
}

TEST(Cores, OnASharedCoreABurstWaitsForTheSlowerOfCoreAndMemory) {
  EXPECT_THAT(ends_of_bursts({heavy_burst, heavy_burst}, {"nodes.cores=1"}), are_about({2, 2}));
  EXPECT_THAT(
      ends_of_bursts({heavy_burst, heavy_burst}, {"nodes.cores=1", "nodes.memory_bandwidth=4GB/s"}),
      are_about({4, 4}));
}

}  // namespace
}  // namespace tutti::kernel
