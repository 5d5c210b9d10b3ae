#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include "exec/no_memory.hpp"
#include "kernel/kernel.hpp"
#include "network/network.hpp"
#include "scenario/scenario.hpp"

namespace tutti::engine {

static_assert(scenario::most_ranks == kernel::max_ranks);

// What plays the ranks: a program, a trace, or bare schedules.
class Driver {
 public:
  virtual ~Driver() = default;

  // Asked before each turn.
  virtual bool is_done() = 0;
  virtual void take_turn(kernel::Turn turn) = 0;

  // For ranks that can also wait for something outside the simulation: time stops at `next_look`,
  // and `look_outside` is called whenever there is no turn. It says whether the run goes on.
  virtual sim::Time next_look() { return sim::never; }
  virtual bool look_outside() { return false; }
};

// When to give up on a run.
struct Limits {
  sim::Time time = sim::horizon;
  std::uint64_t messages = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t turns = std::numeric_limits<std::uint64_t>::max();
};

enum class Stop : std::uint8_t { done, nothing_to_come, time_limit, work_limit };

struct Result {
  Stop stop = Stop::done;
  sim::Time time = 0;
  kernel::Traffic traffic;
};

// One run of a scenario: its network, its kernel, and the only loop over turns.
class Engine {
 public:
  // Both must outlive the engine. Ranks without `memory` move no data.
  explicit Engine(const scenario::Scenario& scenario, kernel::Memory* memory = nullptr)
      : network_(*scenario.machine, scenario.model.network, scenario.options.tolerance,
                 scenario.node_count()),
        kernel_(network_, memory ? *memory : no_memory_, scenario.hosts, scenario.protocol(),
                scenario.cores) {}

  kernel::Kernel& kernel() { return kernel_; }

  // The run does not go past this instant. A driver may bring it forward.
  sim::Time limit() const { return limit_; }
  void stop_at(sim::Time time) { limit_ = std::min(limit_, time); }

  // It is inlined, so that a turn of a final class costs no virtual call.
  [[gnu::always_inline]] Result run(Driver& driver, Limits limits = {}) {
    stop_at(limits.time);
    for (std::uint64_t turns = 0; !driver.is_done();) {
      const std::optional<kernel::Turn> turn =
          kernel_.next_turn(std::min(limit_, driver.next_look()));
      if (!turn && driver.look_outside()) continue;
      if (!turn) return result(kernel_.has_events() ? Stop::time_limit : Stop::nothing_to_come);
      if (kernel_.traffic().messages > limits.messages || ++turns > limits.turns)
        return result(Stop::work_limit);
      driver.take_turn(*turn);
    }
    return result(Stop::done);
  }

 private:
  Result result(Stop stop) const { return {stop, kernel_.elapsed(), kernel_.traffic()}; }

  exec::NoMemory no_memory_;
  network::Network network_;
  kernel::Kernel kernel_;
  sim::Time limit_ = sim::horizon;
};

}  // namespace tutti::engine
