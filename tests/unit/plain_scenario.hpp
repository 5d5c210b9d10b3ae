#pragma once

#include "frontends/loader/load.hpp"

namespace tutti {

// Two links of 5 µs and 1 GB/s between any two ranks, and nothing else that takes time.
inline scenario::Scenario plain_scenario(int ranks) {
  scenario::Options options{.ranks = ranks, .platform = "ethernet", .ranks_per_host = 1};
  options.set = {"network.bandwidth=1GB/s", "network.latency=5us",    "model.eager_limit=1GB",
                 "model.header=0B",         "model.send_overhead=0s", "model.receive_overhead=0s",
                 "model.injection_gap=0s",  "model.wire_overhead=0%", "model.reverse_load=0%",
                 "model.queue=0B",          "model.burst=0B",         "model.copy_bandwidth=1EB/s",
                 "network.technology=",     "model.block_overhead=0s"};
  return loader::load(options);
}

}  // namespace tutti
