#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/call_sizes.hpp"
#include "base/time.hpp"
#include "kernel/messages.hpp"
#include "model/model.hpp"
#include "observe/profile/breakdown.hpp"

namespace tutti::observe {

enum class Ending : std::uint8_t {
  finished,
  failed,  // a rank ended with an error status
  aborted,
  misuse,
  deadlock,
  time_limit,
  interrupted,
  refused,  // the run went past what this machine or Tutti can do
};

struct CollectiveUse {
  std::string collective;
  std::string algorithm;
  std::string parameters;
  std::string asked_for;
  std::string note;
  std::uint64_t calls = 0;
  CallSizes sizes;
};

// The launches of a CUDA kernel, on all GPUs together.
struct KernelUse {
  std::string name;
  std::uint64_t launches = 0;
  std::optional<sim::Time> duration;  // if the user has given one
  bool is_skipped = true;             // if not, Tutti has a host version of it
};

// Of the rank that has had the most threads at once.
struct ThreadUse {
  int threads = 1;
  int cores = 1;
  bool is_threaded = false;     // whether the program uses OpenMP or threads at all
  bool is_held_to_one = false;  // by the default for its teams
};

// What a run came to.
struct Summary {
  Ending ending = Ending::finished;
  int status = 0;
  int ranks = 0;
  std::string ranks_as;
  std::string obstacle_to_fibers;  // if that is why they were not
  int workers = 1;
  std::string platform;
  std::string model;
  std::vector<std::pair<std::string, std::string>> parameters;
  double tolerance = 0;
  bool compute_measured = false;
  bool measured_in_flops = false;   // as in SMPI's traces
  bool measured_elsewhere = false;  // on a machine that only the trace knows
  double core_speed = 1;
  std::pair<double, double> core_speeds_of_nodes = {1, 1};  // the least and the most in use
  double real_speed = 0;  // of this machine in flop/s, if it is given
  sim::Time simulated = 0;
  kernel::Traffic traffic;
  std::vector<CollectiveUse> collectives;
  std::vector<KernelUse> kernels;
  ThreadUse threads;
  std::vector<std::string> notes;  // on what has shaped the prediction, and may surprise
  std::optional<model::Trust> trust;
  std::optional<double> joules;
  std::optional<Breakdown> breakdown;
};

// Of a time. Measured computation varies by more than a thousandth from run to run.
constexpr int known_digits(bool is_exact) {
  return is_exact ? 7 : 3;
}

std::string to_text(const Summary& summary);
std::string to_json(const Summary& summary);

}  // namespace tutti::observe
