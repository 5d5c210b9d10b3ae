#pragma once

#include "tools/points/round.hpp"
#include "tools/points/runner.hpp"

namespace tutti::tools {

// Has the round's points answered by the tasks of job arrays, which keep the answers in `results`.
// Ctrl-C and SIGTERM cancel them. Otherwise they outlive this process, and the same round, begun
// again, waits for them. Throws InputError.
void run_through_slurm(Round& round, const Results& results, const RunnerOptions& options,
                       ProgressBar& bar);

}  // namespace tutti::tools
