#pragma once

// A type must have one conversion in the whole program, or the linker picks one of them for all.
// Slow to compile: for .cpp files only.

#include <nlohmann/json.hpp>

#include "runtime/options.hpp"

namespace tutti::runtime {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClusterOptions, ranks, platform, hostfile, placement, set, model,
                                   tolerance, cfg, hosts, ranks_per_host, as_smpirun, strict, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AlgorithmOptions, selector, forced, plugins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DebugOptions, type_mismatch, poll_limit, spin_limit, debug_rank)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(App, ranks, path, first_word, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunOptions, cluster, algorithms, debug, measure_compute,
                                   core_speed, stack_size, time_limit, json, trace, report, quiet,
                                   tag_output, date, typed_start, typed_words, apps, preload,
                                   obstacle_to_fibers)

}  // namespace tutti::runtime
