#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "observe/history/listener.hpp"

namespace tutti::observe {

// Adds up messages by their ends, and by the links that they cross.
class TrafficTally {
 public:
  // `hosts` has the host of each rank.
  TrafficTally(const machine::Machine& platform, std::span<const machine::HostId> hosts);

  void add(const Message& message);

  Matrix matrix() const;
  std::vector<LinkLoad> links(double seconds);

 private:
  struct Count {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
  };

  // Bytes whose route has not been looked up yet.
  struct Unrouted {
    machine::HostId from = 0;
    machine::HostId to = 0;
    std::uint64_t bytes = 0;
  };

  struct Carried {
    double bandwidth = 0;
    std::uint64_t bytes = 0;
  };

  void route(Unrouted& unrouted);

  const machine::Machine& platform_;
  std::span<const machine::HostId> hosts_;
  int ranks_per_bin_;
  int side_;
  std::vector<std::uint8_t> bins_;  // by rank
  std::vector<Count> counts_;       // by sender, then receiver
  std::vector<Unrouted> unrouted_;  // the latest pairs of hosts; its size is a power of two
  std::unordered_map<machine::LinkId, Carried> carried_;
  machine::Route route_;
};

}  // namespace tutti::observe
