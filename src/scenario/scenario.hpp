#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coll/chooser.hpp"
#include "machine/machine.hpp"
#include "model/model.hpp"
#include "scenario/options.hpp"

namespace tutti::scenario {

enum class TraceFormat : std::uint8_t { none, replayable, perfetto, paje, otf2 };

// What becomes of memory that a program marks as shared between ranks.
enum class SharedMalloc : std::uint8_t { global, local, none };

// Lines that a front end adds to standard error. In the last three, {0} is the simulated seconds.
struct Log {
  std::string at_start;
  std::string at_deadlock;
  std::string after_replay;
  std::string at_end;
};

// The one description of a run: a machine, ranks placed on it, a model, algorithms and outputs. The
// loader makes it from options and the files that they name, and no run changes it.
struct Scenario {
  Options options;  // as given; where a file can say the same, the members below have the last word

  std::shared_ptr<const machine::Machine> machine;
  std::vector<machine::HostId> hosts;  // by rank; the last are the spare ranks, for spawning
  model::Model model;
  std::vector<std::uint32_t> cores;  // by rank, within its host; see kernel::Places

  std::string selector;
  Texts algorithms;  // COLLECTIVE=NAME[,KEY=VALUE...]; the last for a collective wins

  bool measures_computation = true;
  std::optional<double> ignored_below;  // seconds; without it, short bursts are added up
  std::uint64_t stack_size = 0;
  SharedMalloc shared_malloc = SharedMalloc::global;
  std::uint64_t fold_from = 0;  // bytes of an allocation; 0 for never

  std::string trace;
  TraceFormat trace_format = TraceFormat::none;
  std::string traced_call_prefix;  // before the names of MPI's functions

  std::string notes;  // lines on input that was accepted but has no effect; mostly none
  Log log;

  int ranks() const { return static_cast<int>(hosts.size()); }
  int first_ranks() const { return ranks() - options.spare_ranks; }
  std::span<const machine::HostId> first_hosts() const {
    return std::span(hosts).first(first_ranks());
  }
  const kernel::Protocol& protocol() const { return model.protocol; }
  sim::Time time_limit() const { return sim::from_seconds(options.time_limit); }
  std::string host_name(int rank) const { return machine->host_name(hosts[rank]); }

  // Those that the first ranks run on.
  std::size_t node_count() const {
    std::vector<bool> is_used(hosts.empty() ? 0 : std::ranges::max(hosts) + 1);
    for (const machine::HostId host : first_hosts())
      is_used[host] = true;
    return std::ranges::count(is_used, true);
  }

  // The number in its node. The ranks of a node take its GPUs in turn.
  std::vector<std::int8_t> gpu_of_each_rank() const {
    std::vector<std::uint32_t> taken(std::ranges::max(hosts) + 1);
    std::vector<std::int8_t> gpus;
    for (const machine::HostId host : hosts)
      gpus.push_back(static_cast<std::int8_t>(taken[host]++ % std::max(machine->gpus().count, 1U)));
    return gpus;
  }

  // Whether some rank runs on a host of this name.
  bool has_host(std::string_view name) const {
    const std::optional<machine::HostId> host = machine->find_host(name);
    return host && std::ranges::find(hosts, *host) != hosts.end();
  }

  // Whether a run is recorded to be replayed. A report does that with other algorithms.
  bool is_recorded() const {
    return trace_format == TraceFormat::replayable || !options.report.empty();
  }

  // Whether the outputs need the dates of all that happens.
  bool keeps_history() const {
    return !options.report.empty() || options.breakdown || has_dated_trace();
  }
  bool has_dated_trace() const { return trace_format > TraceFormat::replayable; }

  // Throws InputError.
  coll::Chooser new_chooser() const {
    return coll::Chooser(selector, algorithms, options.plugins, model.selector,
                         {!options.selector.empty() && options.selector != "default",
                          options.nccl_variables, model.gpu.ll128_between_nodes});
  }
};

}  // namespace tutti::scenario
