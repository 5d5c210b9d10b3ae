#pragma once

#include "frontends/toml/machine_file.hpp"
#include "scenario/scenario.hpp"

// All read the files that the options name, and throw InputError.
namespace tutti::loader {

scenario::Scenario load(const scenario::Options& options);

// With this in place of the platform that the options name.
scenario::Scenario load(const scenario::Options& options, const machine::MachineFile& platform);

// The same, but it places no rank, and so takes a machine that has no room for one.
scenario::Scenario load_without_ranks(const scenario::Options& options);

}  // namespace tutti::loader
