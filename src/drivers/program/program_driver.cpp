#include "drivers/program/program_driver.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "base/input_error.hpp"
#include "drivers/program/scenario_job.hpp"
#include "os/line_merger.hpp"
#include "os/stopwatch.hpp"

namespace tutti::drivers {

namespace {

constexpr const char* out_of_memory =
    "the memory is running out; use fewer ranks, or a smaller problem";

report::Verdict with_lost_output(const report::Verdict& verdict) {
  if (os::lost_output_error == 0) return verdict;
  return report::with_failure(verdict, fmt::format("some of the program's output is lost: {}",
                                                   std::strerror(os::lost_output_error)));
}

trace::RecorderSetup recorder_setup(const scenario::Scenario& scenario) {
  return {.path = scenario.trace_format == scenario::TraceFormat::replayable ? scenario.trace : "",
          .keeps_copy = !scenario.options.report.empty(),
          .measures_computation = scenario.measures_computation,
          .host_speed = scenario.protocol().real_speed};
}

observe::Names names_in(CodeMap& code) {
  return {[](std::uint32_t function) { return std::string(function_name(function)); },
          [&code](kernel::Address address) { return to_text(code.locate(address)); }};
}

}  // namespace

ProgramDriver::ProgramDriver(const scenario::Scenario& scenario, kernel::Memory& memory)
    : scenario_(scenario),
      report_(scenario),
      engine_(scenario, &memory),
      recording_(scenario, kernel(), names_in(code_)),
      exit_tracker_(kernel(), scenario.ranks(), function_name, &code_),
      call_checker_(options(), kernel(), exit_tracker_,
                    [this](const report::Verdict& verdict) { conclude(verdict); }),
      progress_(kernel(), os::real_seconds()),
      watchdog_([this](int signal) { conclude(report::interrupted(signal)); }) {
  exit_tracker_.set_aside(scenario.options.spare_ranks);
  engine_.stop_at(scenario.time_limit());
  if (scenario.is_recorded())
    recorder_.emplace(recorder_setup(scenario), kernel(), trace::CallSites(function_name, code_));
}

void ProgramDriver::run() {
  try {
    take_turns();
    Watchdog::stand_down();
    conclude(call_checker_.review(exit_tracker_.verdict(scenario_.time_limit())));
  } catch (const InputError& error) {
    conclude(report::refused(error.what()));
  } catch (const std::bad_alloc&) {
    conclude(report::refused(out_of_memory));
  }
}

void ProgramDriver::look_around() {
  if (Watchdog::stop_signal() != 0) {
    Watchdog::stand_down();
    conclude(report::interrupted(Watchdog::stop_signal()));
  }
  progress_.update(os::real_seconds());
  if (memory_gauge_.is_running_out()) throw std::bad_alloc();
  if (!awaits_real_world()) call_checker_.look_for_endless_poll();
}

void ProgramDriver::conclude(const report::Verdict& verdict) {
  progress_.clear();
  stop_ranks();
  write_error(call_checker_.warnings(verdict));
  const report::Verdict recorded =
      recording_.conclude(publish_trace(with_lost_output(with_other_waits(verdict))));
  _exit(
      report_.deliver(recorded, kernel(), collectives(), recording_,
                      recorder_ ? recorder_->copy() : trace::Recorded(),
                      {started_ranks(), shares_.use(), workers(), call_checker_.kernels().uses()}));
}

report::Verdict ProgramDriver::with_other_waits(report::Verdict verdict) {
  if (verdict.ending != observe::Ending::deadlock) return verdict;
  verdict.explanation += call_checker_.nccl_calls().explain(glossary());
  const std::vector<kernel::Rank> ranks = blocked_ranks();
  if (ranks.empty()) return verdict;
  verdict.explanation +=
      fmt::format("\n  {}: past that call, and waiting outside MPI for a lock or the like",
                  observe::show_ranks(ranks));
  return verdict;
}

report::Verdict ProgramDriver::publish_trace(report::Verdict verdict) {
  if (!recorder_) return verdict;
  try {
    if (!exit_tracker_.all_ended() && recorder_->has_file())
      throw InputError("'{}' was not written, as the run did not reach its end", scenario_.trace);
    recorder_->publish();
  } catch (const InputError& error) {
    return report::with_failure(std::move(verdict), error.what());
  }
  return verdict;
}

void ProgramDriver::record_end(kernel::Rank rank, int status, bool within_mpi,
                               kernel::Address exit_call) {
  exit_tracker_.rank_ended(rank, status, within_mpi, exit_call);
  recording_.rank_ended(rank);
  kernel().end(rank);
  // The others still have this instant, in which one of them may say what went wrong.
  if (exit_tracker_.doomed()) engine_.stop_at(kernel().now());
}

int ProgramDriver::report_crash_of(kernel::Rank rank, int signal, bool stack_overflow) {
  progress_.clear();
  return report::report_crash(rank, signal, stack_overflow, scenario_.stack_size);
}

}  // namespace tutti::drivers
