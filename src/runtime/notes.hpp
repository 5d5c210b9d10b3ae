#pragma once

#include <string>
#include <vector>

#include "kernel/kernel.hpp"
#include "runtime/cluster.hpp"

namespace tutti::runtime {

// What has shaped a run's time in a way that its user may not expect. Mostly there is nothing.
std::vector<std::string> notes_on(const Cluster& cluster, const kernel::Kernel& kernel);

}  // namespace tutti::runtime
