#include "report/page/sensitivity.hpp"

#include <cstdlib>
#include <memory>

namespace tutti::report {
namespace {

struct Upgrade {
  std::string_view name;
  machine::Scaling scaling;
  bool is_of_links = false;
};

constexpr Upgrade upgrades[] = {{"bandwidth", {.links = {.bandwidth = 2}}, true},
                                {"latency", {.links = {.latency = 0.5}}, true},
                                {"core", {.speed = 2}},
                                {"memory", {.memory = 2}}};

// A replay skips the computation, so a run that computes for long can afford more.
bool can_afford_upgrades(const Replayer& replayer) {
  constexpr double for_any_run = 3e6;
  constexpr double for_a_second = 250e3;
  const FinishedRun& run = replayer.run();
  const bool has_computed =
      run.scenario.measures_computation && run.scenario.options.ranks_as != "trace";
  const double seconds = has_computed ? run.profile.mean.computing * run.profile.ranks : 0;
  const auto work = static_cast<double>(replayer.work() * (std::size(upgrades) + 1));
  return work > 0 && work <= for_any_run + for_a_second * seconds;
}

scenario::Scenario upgraded(const FinishedRun& run, const machine::Scaling& scaling) {
  scenario::Scenario scenario = run.scenario;
  scenario.machine = std::make_shared<machine::Machine>(scenario.machine->scaled(scaling));
  // A host's speed prices flops, and measured seconds only if they are turned into flops.
  if (!run.trace.is_in_flops && scenario.protocol().real_speed == 0)
    scenario.model.protocol.core_speed *= scaling.speed;
  return scenario;
}

}  // namespace

std::vector<Sensitivity> try_upgrades(Replayer& replayer) {
  if (!can_afford_upgrades(replayer)) return {};
  const FinishedRun& run = replayer.run();
  const sim::Time real = sim::from_seconds(run.profile.predicted);
  const std::optional<sim::Time> plain = replayer.plain_time();
  if (!plain || std::abs(*plain - real) > real / 100) return {};

  std::vector<Sensitivity> list;
  for (const Upgrade& upgrade : upgrades) {
    if (upgrade.is_of_links && !run.scenario.machine->changing_links().empty()) continue;
    const std::optional<sim::Time> time =
        replayer.time_in(upgraded(run, upgrade.scaling), 2 * real);
    if (time) list.push_back({upgrade.name, *plain - *time});
  }
  return list;
}

}  // namespace tutti::report
