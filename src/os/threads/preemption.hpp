#pragma once

#include <ucontext.h>

namespace tutti::os {

// A thread may wait for another in a loop on plain memory, with no call at all. So once a rank has
// threads, a timer looks at the running one every few milliseconds. If it is in the program's own
// code, the others get their turn; if it is seen to spin, that time is not charged.
void start_preempting();

// For the timer's signal.
void look_at_thread(const ucontext_t& context);

}  // namespace tutti::os
