#pragma once

#include "scenario/scenario.hpp"

// What the loader does for a machine with GPUs. All throw InputError.
namespace tutti::loader {

// The options that place a rank on each GPU of the scenario's machine.
scenario::Options on_gpus(scenario::Options options, const scenario::Scenario& scenario);

void check_gpus_suffice(const scenario::Scenario& scenario);

// They go into the scenario's options, so that kept results and other processes know of them.
void read_nccl_variables(scenario::Scenario& scenario);

}  // namespace tutti::loader
