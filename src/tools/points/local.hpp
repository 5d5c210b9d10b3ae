#pragma once

#include "tools/points/progress_bar.hpp"
#include "tools/points/round.hpp"

namespace tutti::tools {

// The cores that this process may use.
int usable_cores();

// Answers all the round's points on this machine, so many at a time. Throws InputError.
void run_in_threads(Round& round, int workers, ProgressBar& bar);

// The same with a process for each point, which holds its claim and keeps its answer. So if this
// one is killed outright, the points under way still finish, and nothing starts them again.
void run_in_processes(Round& round, int workers, ProgressBar& bar);

}  // namespace tutti::tools
