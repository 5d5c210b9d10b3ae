#include "report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/input_error.hpp"
#include "report/notes.hpp"

namespace tutti::report {
namespace {

std::string without_advice(const std::string& obstacle) {
  return obstacle.substr(0, obstacle.find(';'));
}

const char* driver_of(const scenario::Options& options) {
  if (options.ranks_as == "trace") return "trace";
  return options.apps.empty() ? "fibers" : "processes";
}

std::pair<double, double> core_speeds_in(const scenario::Scenario& scenario) {
  const auto speed = [&](machine::HostId host) { return scenario.machine->core_speed(host); };
  const auto [slowest, fastest] = std::ranges::minmax(scenario.first_hosts(), {}, speed);
  return {speed(slowest), speed(fastest)};
}

std::string closing_log(const scenario::Log& log, const observe::Summary& summary) {
  std::string lines;
  if (summary.ending == observe::Ending::deadlock) lines = log.at_deadlock;
  if (summary.ending == observe::Ending::finished && summary.ranks_as == "trace")
    lines = log.after_replay;
  return fmt::format(fmt::runtime(lines + log.at_end), sim::to_seconds(summary.simulated));
}

template <class... Args>
void say_without_allocating(fmt::format_string<Args...> format, Args&&... args) {
  std::array<char, 256> line{};
  const auto end =
      fmt::format_to_n(line.data(), line.size(), format, std::forward<Args>(args)...).out;
  write_error({line.data(), end});
}

}  // namespace

Report::Report(const scenario::Scenario& scenario) : scenario_(scenario) {
  const scenario::Options& options = scenario.options;
  if (!options.json.empty()) json_.emplace(options.json);
  if (!options.report.empty()) page_.emplace(scenario);
  write_error(scenario.notes + scenario.log.at_start);
}

int Report::deliver(const Verdict& verdict, const kernel::Kernel& kernel,
                    std::vector<observe::CollectiveUse> collectives, const Recording& recording,
                    const trace::Recorded& trace, const Cast& cast) const {
  const scenario::Options& options = scenario_.options;
  observe::Summary summary{.ending = verdict.ending,
                           .status = verdict.status,
                           .ranks = cast.ranks > 0 ? cast.ranks : scenario_.ranks(),
                           .ranks_as = driver_of(options),
                           .obstacle_to_fibers = without_advice(options.obstacle_to_fibers),
                           .workers = cast.workers,
                           .platform = scenario_.machine->description(),
                           .model = scenario_.model.name,
                           .parameters = scenario_.model.parameters,
                           .tolerance = options.tolerance,
                           .compute_measured = scenario_.measures_computation,
                           .measured_in_flops = trace.is_in_flops,
                           .measured_elsewhere = trace.is_real,
                           .core_speed = options.core_speed,
                           .core_speeds_of_nodes = core_speeds_in(scenario_),
                           .real_speed = scenario_.protocol().real_speed,
                           .simulated = kernel.elapsed(),
                           .traffic = kernel.traffic(),
                           .collectives = std::move(collectives),
                           .kernels = cast.kernels,
                           .threads = cast.threads,
                           .notes = notes_on(scenario_, kernel),
                           .trust = scenario_.model.trust,
                           .joules = recording.joules(),
                           .breakdown = recording.breakdown()};

  summary.notes.insert(summary.notes.end(), trace.notes.begin(), trace.notes.end());

  if (!options.quiet) write_error(to_text(summary));
  write_error(closing_log(scenario_.log, summary));
  if (!verdict.explanation.empty()) write_error(fmt::format("tutti: {}\n", verdict.explanation));
  if (verdict.ending == observe::Ending::refused) return verdict.status;
  try {
    if (json_) json_->write(to_json(summary));
    if (page_) page_->write(summary, verdict.explanation, *recording.profile(), trace);
  } catch (const InputError& error) {
    return report_refusal(error.what());
  }
  return verdict.status;
}

observe::CollectiveUse describe(const exec::Usage& usage) {
  const coll::Plan& plan = *usage.plan;
  return {.collective = std::string(name_of(plan.collective)),
          .algorithm = plan.algorithm,
          .parameters = plan.parameters,
          .asked_for = plan.asked,
          .note = plan.note,
          .calls = usage.calls,
          .sizes = usage.sizes};
}

int report_crash(kernel::Rank rank, int signal, bool stack_overflow, std::uint64_t stack_size) {
  if (stack_overflow) {
    say_without_allocating(
        "tutti: rank {} overflowed its stack of {} KiB; raise it with --stack-size\n", rank,
        stack_size >> 10);
  } else if (rank >= 0) {
    say_without_allocating("tutti: rank {} crashed: {}\n", rank, sigdescr_np(signal));
  } else {
    say_without_allocating("tutti: crashed between the ranks' turns: {}\n", sigdescr_np(signal));
  }
  return status::signalled + signal;
}

int report_refusal(std::string_view reason) {
  for (const std::string_view part : {{"tutti: "}, reason, {"\n"}})
    write_error(part);
  return status::bad_input;
}

}  // namespace tutti::report
