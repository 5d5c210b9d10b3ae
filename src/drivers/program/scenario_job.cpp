#include "drivers/program/scenario_job.hpp"

#include "api/abi/runtime.hpp"
#include "api/extensions/configuration.hpp"
#include "api/nccl/test_kernels.hpp"
#include "machine/binding.hpp"
#include "os/debugger.hpp"
#include "os/folding.hpp"

namespace tutti::drivers {

ScenarioJob::ScenarioJob(const scenario::Scenario& scenario, const mpi::World& world,
                         kernel::Port& port, const exec::Locator& locator)
    : mpi::Job(world, port, &executor_),
      cuda::Host(*this, scenario.machine->gpus(), scenario.model.gpu, scenario.options.kernels),
      scenario_(scenario),
      chooser_(scenario.new_chooser()),
      executor_(port, &locator, chooser_, *scenario.machine, scenario.hosts),
      announcer_(port, scenario.ranks()) {
  const scenario::Options& options = scenario.options;
  if (options.type_mismatch == "warning") set_mismatches(mpi::Mismatches::warning);
  if (options.type_mismatch == "ignore") set_mismatches(mpi::Mismatches::ignore);
  set_strict(options.strict);

  if (scenario.is_recorded()) set_announcer(announcer_);
  port.set_timed(scenario.keeps_history() || scenario.is_recorded());

  extensions::configuration = {.folds = scenario.shared_malloc == scenario::SharedMalloc::global,
                               .shares = scenario.shared_malloc != scenario::SharedMalloc::none,
                               .shortest_seconds = scenario.ignored_below.value_or(0)};
  if (scenario.fold_from > 0) os::fold_from = scenario.fold_from;
  cuda::host = this;
  nccl::listener = this;
}

// The built-in cluster grows with the run, so its hosts say nothing.
int ScenarioJob::universe_size() const {
  if (scenario_.options.platform.empty()) return scenario_.first_ranks();
  const machine::Machine& platform = *scenario_.machine;
  std::int64_t cores = 0;
  for (machine::HostId host = 0; host < platform.host_count() && cores < most_ranks(); ++host)
    cores += platform.host_cores(host);
  return static_cast<int>(std::clamp<std::int64_t>(cores, scenario_.first_ranks(), most_ranks()));
}

bool ScenarioJob::is_folded(kernel::Address data) const {
  return os::is_in_special_block(data);
}

void ScenarioJob::rank_starts(kernel::Rank rank) {
  if (rank == scenario_.options.debug_rank) os::stop_for_debugger(rank);
}

cuda::HostVersion ScenarioJob::host_version_of(std::string_view signature) {
  return nccl::host_version_of(signature);
}

std::int32_t ScenarioJob::host_index(kernel::Rank rank) const {
  note(trace::Influence::host_groups);
  return static_cast<std::int32_t>(scenario_.hosts[rank]);
}

std::array<int, 3> ScenarioJob::place_in_host(kernel::Rank rank) const {
  using enum machine::NodePart;
  const auto number = [&](machine::NodePart part) {
    return static_cast<int>(part_holding(scenario_.machine->inside(scenario_.hosts[rank]),
                                         scenario_.cores[rank], part));
  };
  return {number(socket), number(domain), number(cache)};
}

std::string ScenarioJob::host_name(kernel::Rank rank) const {
  note(trace::Influence::host_names);
  return scenario_.host_name(rank);
}

void ScenarioJob::note(trace::Influence influence) const {
  if (announcer()) announcer()->influence(influence);
}

std::string_view function_name(std::uint32_t row) {
  if (row >= nccl::first_row) return nccl::function_name(row);
  return row >= cuda::first_row ? cuda::function_name(row) : abi::function_name(row);
}

std::unique_ptr<trace::RecordedBursts> recorded_bursts(const scenario::Scenario& scenario) {
  const std::string& path = scenario.options.compute_from;
  if (path.empty()) return nullptr;
  return std::make_unique<trace::RecordedBursts>(path, scenario.ranks(), function_name);
}

}  // namespace tutti::drivers
