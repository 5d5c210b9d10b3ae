#pragma once

namespace tutti::os {

// Whether this process runs under a debugger or Valgrind.
bool is_debugged();

// Hands the running rank to the debugger that traces this process. If there is none, it says how to
// attach one, and waits for it.
void stop_for_debugger(int rank);

}  // namespace tutti::os
