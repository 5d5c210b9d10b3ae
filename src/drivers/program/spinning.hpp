#pragma once

namespace tutti::drivers {

// Both are for the handler of a timer that counts the seconds of the running rank's code.

// Counts one, and says whether the rank has now gone so long without an MPI call. 0 is never.
bool has_just_spun_for(int seconds);

// Says so, and where the rank is.
void report_spinning(int seconds);

}  // namespace tutti::drivers
