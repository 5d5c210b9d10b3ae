#include "runtime/preload/simulation.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "abi/runtime.hpp"
#include "host/line_merger.hpp"
#include "host/stopwatch.hpp"
#include "support/input_error.hpp"

namespace tutti::runtime {

namespace {

constexpr const char* out_of_memory =
    "the memory is running out; use fewer ranks, or a smaller problem";

// What Tutti itself needs for a rank that takes part in a collective, rounded down.
constexpr std::uint64_t least_bytes_for_a_rank = 2 << 10;

const ClusterOptions& if_it_fits(const ClusterOptions& cluster) {
  if (cluster.ranks > 0) host::require_memory(cluster.ranks, least_bytes_for_a_rank);
  return cluster;
}

Verdict with_lost_output(const Verdict& verdict) {
  if (host::lost_output_error == 0) return verdict;
  return with_failure(verdict, fmt::format("some of the program's output is lost: {}",
                                           std::strerror(host::lost_output_error)));
}

observe::Names names_in(CodeMap& code) {
  return {[](std::uint32_t function) { return std::string(abi::function_name(function)); },
          [&code](kernel::Address address) { return to_text(code.locate(address)); }};
}

}  // namespace

Simulation::Simulation(RunOptions options, kernel::Memory& memory)
    : cluster_(if_it_fits(options.cluster)),
      options_(cluster_.with_settings(std::move(options))),
      report_(options_, cluster_),
      kernel_(network_, memory, cluster_.hosts(), cluster_.protocol()),
      recording_(options_, cluster_, kernel_, names_in(code_)),
      referee_(kernel_, cluster_.ranks(), abi::function_name, &code_),
      inspector_(options_, kernel_, referee_,
                 [this](const Verdict& verdict) { conclude(verdict); }),
      progress_(kernel_, host::real_seconds()),
      watchdog_([this](int signal) { conclude(interrupted(signal)); }),
      limit_(std::min(options_.time_limit, sim::horizon)) {
  // A report replays the run with other algorithms.
  const bool is_traced = trace_kind(options_, cluster_.settings()) == TraceKind::replayable;
  if (is_traced || !options_.report.empty()) {
    recorder_.emplace(is_traced ? options_.trace : "", kernel_, cluster_.ranks(),
                      abi::function_name, !options_.report.empty());
  }
}

void Simulation::run() {
  try {
    take_turns();
    Watchdog::stand_down();
    conclude(inspector_.review(referee_.verdict(options_.time_limit)));
  } catch (const InputError& error) {
    conclude(refused(error.what()));
  } catch (const std::bad_alloc&) {
    conclude(refused(out_of_memory));
  }
}

void Simulation::look_around() {
  if (Watchdog::stop_signal() != 0) {
    Watchdog::stand_down();
    conclude(interrupted(Watchdog::stop_signal()));
  }
  progress_.update(host::real_seconds());
  if (memory_gauge_.is_running_out()) throw std::bad_alloc();
  if (!awaits_real_world()) inspector_.look_for_endless_poll();
}

void Simulation::conclude(const Verdict& verdict) {
  progress_.clear();
  stop_ranks();
  write_error(inspector_.warnings(verdict));
  const Verdict recorded =
      recording_.conclude(publish_trace(with_lost_output(with_blocked_ranks(verdict))));
  _exit(report_.deliver(recorded, kernel_, collectives(), recording_.profile(),
                        recorder_ ? recorder_->copy() : trace::Recorded()));
}

Verdict Simulation::with_blocked_ranks(Verdict verdict) const {
  const std::vector<kernel::Rank> ranks = blocked_ranks();
  if (verdict.ending != observe::Ending::deadlock || ranks.empty()) return verdict;
  verdict.explanation +=
      fmt::format("\n  {}: past that call, and waiting outside MPI for a lock or the like",
                  observe::show_ranks(ranks));
  return verdict;
}

Verdict Simulation::publish_trace(Verdict verdict) {
  if (!recorder_) return verdict;
  try {
    if (!referee_.all_ended() && recorder_->has_file())
      throw InputError("'{}' was not written, as the run did not reach its end", options_.trace);
    recorder_->publish();
  } catch (const InputError& error) {
    return with_failure(std::move(verdict), error.what());
  }
  return verdict;
}

void Simulation::record_end(kernel::Rank rank, int status, bool within_mpi,
                            kernel::Address exit_call) {
  referee_.rank_ended(rank, status, within_mpi, exit_call);
  recording_.rank_ended(rank);
  // The others still have this instant, in which one of them may say what went wrong.
  if (referee_.doomed()) limit_ = kernel_.now();
}

int Simulation::report_crash_of(kernel::Rank rank, int signal, bool stack_overflow) {
  progress_.clear();
  return report_crash(rank, signal, stack_overflow, options_.stack_size);
}

}  // namespace tutti::runtime
