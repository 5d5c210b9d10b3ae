#pragma once

#include "scenario/scenario.hpp"

// Both read the files that the options name, and throw InputError.
namespace tutti::loader {

scenario::Scenario load(const scenario::Options& options);

// The same, but it places no rank, and so takes a machine that has no room for one.
scenario::Scenario load_without_ranks(const scenario::Options& options);

}  // namespace tutti::loader
