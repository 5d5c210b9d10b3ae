#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/time.hpp"
#include "machine/machine.hpp"
#include "network/model.hpp"
#include "network/transfer.hpp"

namespace tutti::network {

// Transfers between hosts. Each waits for its route's latency, then shares the links' bandwidth
// with the others. Those that would end past sim::horizon end at the first instant past it.
class Network {
 public:
  // The platform must outlive the network. `tolerance` is about how far times may stray from the
  // exact ones, as a fraction.
  Network(const machine::Machine& platform, const Model& model, double tolerance,
          std::size_t nodes_in_use = 1);
  ~Network();

  const machine::Machine& platform() const { return platform_; }

  // Null if the model knows nothing of a node's inside.
  const NodeModel* node_model() const;

  // `now` is not before the instant that `advance` last returned, sim::never aside.
  void start(sim::Time now, machine::HostId from, machine::HostId to, std::uint64_t payload_bytes,
             std::uint32_t ticket) {
    start(now, {{from}, {to}, payload_bytes, now}, ticket);
  }

  // The same for one that may be held back, or may have used its latency up behind another.
  void start(sim::Time now, const Transfer& transfer, std::uint32_t ticket);

  // These two need a model of nodes. A stream is a core's own traffic, which shares its memory
  // domain with other streams and with transfers, and ends as a transfer does. But its ticket goes
  // to `ended_streams`.
  void stream(sim::Time now, machine::Place place, double bytes, double top_rate,
              std::uint32_t ticket);
  std::vector<std::uint32_t>& ended_streams();
  sim::Time serve_copy(machine::Place place, sim::Time now, sim::Time start, double bytes);

  // It needs a machine with GPUs. Its ticket goes to `ended_on_gpus`.
  void start(sim::Time now, const GpuTransfer& transfer, std::uint32_t ticket);
  std::vector<std::uint32_t>& ended_on_gpus();

  // Runs until transfers end, appends their tickets in the order in which they were started, and
  // returns that instant. If none ends by `limit`, which may be sim::never, returns `limit`.
  sim::Time advance(sim::Time limit, std::vector<std::uint32_t>& arrived) {
    return limit < next_event_ ? limit : run(limit, arrived);
  }

  // For fetching ahead: the ticket of a transfer that is likely to end after so many others, and of
  // the flow that will end next.
  static constexpr std::uint32_t no_ticket = ~std::uint32_t{0};
  std::uint32_t upcoming_ticket(std::size_t skipped) const;
  std::uint32_t next_ticket() const;

  // The transfers so far that the TCP window has held below their links' speed for long enough to
  // matter.
  std::uint64_t slowed_by_window() const;

 private:
  struct State;

  void start_in_node(sim::Time now, const Transfer& transfer, std::uint32_t ticket);
  void launch(std::uint32_t flow, sim::Time now, sim::Time entry, double bytes,
              std::uint32_t ticket);
  sim::Time run(sim::Time limit, std::vector<std::uint32_t>& arrived);

  const machine::Machine& platform_;
  std::unique_ptr<State> state_;
  sim::Time next_event_ = sim::never;
};

}  // namespace tutti::network
