#include "drivers/program/worker_count.hpp"

#include <algorithm>

#include "os/workers/cores.hpp"

namespace tutti::drivers {

int workers_for(const scenario::Scenario& scenario) {
  const scenario::Options& options = scenario.options;
  if (!scenario.measures_computation || !options.may_use_workers(scenario.first_ranks())) return 1;
  return std::min(options.workers > 0 ? options.workers : os::physical_cores(),
                  scenario.first_ranks());
}

}  // namespace tutti::drivers
