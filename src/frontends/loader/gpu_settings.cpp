#include "frontends/loader/gpu_settings.hpp"

#include <cstdlib>
#include <map>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/nccl/controls.hpp"

namespace tutti::loader {

scenario::Options on_gpus(scenario::Options options, const scenario::Scenario& scenario) {
  const std::uint32_t gpus = scenario.machine->gpus().count;
  if (gpus == 0 && !options.gpus) return options;  // the program will find none
  if (gpus == 0)
    throw InputError("--gpus needs a platform with a table [gpus], such as --platform h100");
  if (scenario.model.name != "native") throw InputError("GPUs need '--model native'");
  if (options.ranks_per_host == 0 && options.hostfile.empty() && options.hosts.empty())
    options.ranks_per_host = static_cast<int>(gpus);
  return options;
}

void check_gpus_suffice(const scenario::Scenario& scenario) {
  const std::uint32_t gpus = scenario.machine->gpus().count;
  std::map<machine::HostId, std::uint32_t> ranks;
  for (const machine::HostId host : scenario.hosts) {
    if (++ranks[host] <= gpus) continue;
    throw InputError("--gpus: the host {} has {}, and would get {}; use more nodes or fewer ranks",
                     quote(scenario.machine->host_name(host)), counted(gpus, "GPU"),
                     counted(std::ranges::count(scenario.hosts, host), "rank"));
  }
}

void read_nccl_variables(scenario::Scenario& scenario) {
  scenario::Texts& variables = scenario.options.nccl_variables;
  if (variables.empty()) {
    for (const char* name : coll::nccl::variable_names) {
      if (const char* value = std::getenv(name); value && *value != '\0')
        variables.push_back(fmt::format("{}={}", name, value));
    }
  }
  if (!coll::nccl::Controls(variables).pxn) scenario.model.network.gpus.pxn = false;
}

}  // namespace tutti::loader
