#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "network/network.hpp"
#include "sim/time.hpp"

namespace tutti::runtime {

// Where ranks run, and what their messages cost.
struct ClusterOptions {
  int ranks = 1;         // 0 for one on each slot of the hostfile, or on each host
  std::string platform;  // empty for the built-in cluster
  std::string hostfile;
  std::string placement;         // empty for the platform's own
  std::vector<std::string> set;  // changes to the platform or its model, as KEY=VALUE
  std::string model;             // empty for the platform's own
  double tolerance = network::default_tolerance;
  std::vector<std::string> cfg;  // SMPI's options, as KEY:VALUE
  std::string hosts;             // "a,b:2", in place of a hostfile
  int ranks_per_host = 0;        // 0 for as many as a host has slots
  bool as_smpirun = false;       // with SMPI's defaults for computation, and its log lines
  bool strict = false;           // no send is buffered
  std::int64_t seed = -1;        // varies wildcard matches, unless it is negative
};

// Which algorithm each collective uses.
struct AlgorithmOptions {
  std::string selector;             // empty for the model's own
  std::vector<std::string> forced;  // COLLECTIVE=NAME[,KEY=VALUE...]
  std::vector<std::string> plugins;
};

// How a program's mistakes are looked for.
struct DebugOptions {
  std::string type_mismatch = "error";  // or "warning" or "ignore"
  double poll_limit = 3;                // real seconds of nothing but failed polls; 0 for no limit
  int spin_limit = 10;  // real seconds that a rank may go without MPI unremarked; likewise
  int debug_rank = -1;  // that stops for a debugger
};

// One of the programs of a run whose ranks are processes.
struct App {
  int ranks = 0;
  std::string path;

  // Its part of the run's command, which may be too long to go with the options.
  std::size_t first_word = 0;
  std::size_t words = 0;
};

struct RunOptions {
  ClusterOptions cluster;
  AlgorithmOptions algorithms;
  DebugOptions debug;
  bool measure_compute = true;
  double core_speed = 1;  // of a simulated core, as a multiple of this machine's
  std::uint64_t stack_size = 8 << 20;
  sim::Time time_limit = sim::never;
  std::string json;
  std::string trace;
  std::string report;
  bool quiet = false;
  std::string ranks_as = "auto";
  std::string abi = "auto";
  bool tag_output = false;
  std::int64_t date = -1;  // of the start, in seconds since 1970; the real one if it is negative

  // The command that the user has typed, for a report: its start, quoted for a shell, and how many
  // of the program's last words follow that.
  std::string typed_start;
  std::size_t typed_words = 0;

  // The launcher fills these in if ranks are to be processes.
  std::vector<App> apps;
  std::string preload;             // their LD_PRELOAD
  std::string obstacle_to_fibers;  // unless the user has asked for processes
};

// The index of the rank's program. The last has all the ranks that are left.
int app_of(const RunOptions& options, int rank);

// As text that an environment variable can hold, and back.
std::string encode(const RunOptions& options);
RunOptions decode(std::string_view text);

}  // namespace tutti::runtime
