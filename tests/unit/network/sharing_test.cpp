#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "frontends/smpi/model.hpp"
#include "network/network.hpp"
#include "oracle.hpp"

namespace tutti::network {
namespace {

struct Scenario {
  ListedPlatform platform;
  std::vector<Message> transfers;
};

// Arbitrary routes over a few links. With even seeds, few distinct values make ties common.
Scenario random_scenario(unsigned seed, unsigned transfer_count) {
  std::mt19937 random(seed);
  const unsigned variety = seed % 2 == 0 ? 2 : 1000;
  const auto fraction = [&] { return static_cast<double>(random() % variety) / variety; };

  std::vector<machine::Link> links(2 + random() % 14);
  for (machine::LinkId id = 0; id < links.size(); ++id) {
    const auto sharing = random() % 8 == 0 ? machine::Sharing::fat_pipe : machine::Sharing::shared;
    links[id] = {id * 1000, sharing, 1e9 * (1 + 4 * fraction()), 2e-6 * fraction()};
  }
  Scenario scenario;
  const unsigned hosts = 2 + random() % 5;
  for (machine::HostId pair = 0; pair < hosts * hosts; ++pair) {
    machine::Route& route = scenario.platform.routes[{pair / hosts, pair % hosts}];
    route.resize(1 + random() % 3);
    std::ranges::generate(route, [&] { return links[random() % links.size()]; });
  }
  const auto any_host = [&] { return static_cast<machine::HostId>(random() % hosts); };
  for (unsigned i = 0; i < transfer_count; ++i) {
    scenario.transfers.push_back({sim::from_seconds(4e-4 * fraction()), any_host(), any_host(),
                                  static_cast<std::uint64_t>(2e5 * fraction())});
  }
  std::ranges::stable_sort(scenario.transfers, {}, &Message::start);
  return scenario;
}

TEST(Sharing, IsExactWithNoTolerance) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const auto [platform, transfers] = random_scenario(seed, 2 + seed % 23);
    Model model = seed % 5 == 0 ? Model{} : smpi::smpi_model();
    if (seed % 3 == 0) model.tcp_window = 4000;
    const std::vector<double> expected = oracle_ends(platform, model, transfers);
    const std::vector<double> ends = network_ends(platform, model, transfers);
    for (std::size_t i = 0; i < ends.size(); ++i)
      ASSERT_NEAR(ends[i], expected[i], 1e-10) << "seed " << seed << ", transfer " << i;
  }
}

// A starved transfer may stray further, since its end hangs on the very moment of another's.
// Fewer transfers would be shared exactly, and the oracle has time for only one such case.
TEST(Sharing, KeepsTheLastAndTheMedianTransferWithinTheTolerance) {
  for (const double tolerance : {0.002, 0.01}) {
    double worst = 0;
    for (unsigned seed = 0; seed < 4; ++seed) {
      const auto [platform, transfers] = random_scenario(seed, 400);
      const std::vector<double> exact = seed == 0
                                            ? oracle_ends(platform, smpi::smpi_model(), transfers)
                                            : network_ends(platform, smpi::smpi_model(), transfers);
      const std::vector<double> ends =
          network_ends(platform, smpi::smpi_model(), transfers, tolerance);
      EXPECT_NEAR(std::ranges::max(ends) / std::ranges::max(exact), 1, tolerance) << seed;

      std::vector<double> errors;
      for (std::size_t i = 0; i < ends.size(); ++i) {
        const double duration = exact[i] - sim::to_seconds(transfers[i].start);
        errors.push_back(std::abs(ends[i] - exact[i]) / duration);
      }
      std::ranges::sort(errors);
      EXPECT_LE(errors[errors.size() / 2], tolerance) << seed;
      worst = std::max(worst, errors.back());
    }
    EXPECT_GT(worst, 1e-6) << "the tolerance had no effect";
  }
}

// On two hosts, most transfers have the path of many others, and so share a flow.
TEST(Sharing, BundlesChangeNoTime) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    auto [platform, transfers] = random_scenario(seed, 90);
    for (Message& transfer : transfers) {
      transfer.from %= 2;
      transfer.to %= 2;
      transfer.start /= 8;
    }
    const Model model = seed % 3 == 0 ? Model{} : smpi::smpi_model();
    const std::vector<double> expected = oracle_ends(platform, model, transfers);
    const std::vector<double> ends = network_ends(platform, model, transfers);
    for (std::size_t i = 0; i < ends.size(); ++i)
      ASSERT_NEAR(ends[i], expected[i], 1e-9) << "seed " << seed << ", transfer " << i;
  }
}

// Equal flows through one link end together, after the time that all their bytes take.
TEST(Sharing, DividesOneLinkEqually) {
  constexpr unsigned flows = 50;
  ListedPlatform platform;
  std::vector<Message> transfers;
  for (machine::HostId host = 1; host <= flows; ++host) {
    platform.routes[{host, 0}] = {{0, machine::Sharing::shared, 1e9, 1e-6}};
    transfers.push_back({0, host, 0, 1000});
  }
  for (const double end : network_ends(platform, Model{}, transfers))
    EXPECT_NEAR(end, 1e-6 + flows * 1000 / 1e9, 1e-11);
}

}  // namespace
}  // namespace tutti::network
