#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/cluster.hpp"

namespace tutti::runtime {

// Whether some rank runs on a host of this name.
inline bool has_host(const Cluster& cluster, std::string_view name) {
  const auto host = cluster.platform().find_host(name);
  return host && std::ranges::find(cluster.hosts(), *host) != cluster.hosts().end();
}

}  // namespace tutti::runtime
