#pragma once

#include "tools/bench.hpp"
#include "tools/measure/real_job.hpp"

namespace tutti::tools {

// A comparison whose last row is the real library's own collective, with the real time of each
// cell.
struct MeasuredComparison {
  Comparison predicted;
  Comparison measured;
  std::string library;
  std::string notes;
};

// `predicted` is what the options gave. Throws InputError.
MeasuredComparison measure(const Comparison& predicted, const BenchOptions& options, Runner& runner,
                           RealJob& job);

// A block for each size, with the quickest first.
std::string to_table(const MeasuredComparison& comparison);
std::string to_csv(const MeasuredComparison& comparison);

}  // namespace tutti::tools
