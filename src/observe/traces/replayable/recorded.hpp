#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "observe/traces/replayable/course.hpp"

namespace tutti::trace {

struct Graphs;

// Where a run's trace is, for whoever wants to play it again.
struct Recorded {
  std::string path;           // empty if there is none
  Course course;              // blank if the trace does not say
  std::uint64_t actions = 0;  // of all ranks; for a text, a guess from its size
  bool is_in_flops = false;   // as the computation of SMPI's traces is, and of version 1
  bool is_real = false;  // its computation was measured on the cluster, and not on this machine
  const Graphs* graphs = nullptr;  // the trace itself, if it is of that kind
  std::vector<std::string> notes;  // for the summary
};

}  // namespace tutti::trace
