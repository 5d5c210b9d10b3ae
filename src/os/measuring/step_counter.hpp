#pragma once

// Counts this thread's instructions with the processor's trap flag. It takes microseconds for each,
// but unlike a time, the count is the same however busy the machine is.

namespace tutti::os {

// It gives up at a system call, or after `most` instructions. False if it cannot count, as under a
// debugger.
bool begin_counting_steps(int most);

// Whether it has counted all the way.
bool end_counting_steps();

}  // namespace tutti::os
