#pragma once

// What the replacements of calls that wait have in common. All need a running rank.

#include <algorithm>
#include <ctime>

#include "base/time.hpp"

namespace tutti::os {

// Past the horizon, one time is as good as another.
sim::Time to_time(const timespec& length);

// The same instant as the World tells it, and how long it is until then, or 0.
sim::Time instant_of(clockid_t clock, const timespec& deadline);
sim::Time time_until(clockid_t clock, const timespec& deadline);

void sleep_for(sim::Time duration);

// The calling thread has waited in real time, and its clock must not show less than the deadline.
void reach_deadline(clockid_t clock, const timespec& deadline);

// Whether the rank has one thread. Only then can it sleep in a call that would not have waited.
bool has_one_thread();

// Charges what the rank has computed, ahead of something that other ranks will see.
void catch_up_with_computation();

// The pause between two looks at what another rank may change. It adds little to the whole wait.
constexpr sim::Time pause_after(sim::Time waited) {
  return std::max(waited / 64, sim::microsecond);
}

// Lets the others run between attempts. False if none has succeeded in time.
bool keep_trying(sim::Time patience, auto attempt) {
  for (sim::Time waited = 0; !attempt();) {
    if (waited >= patience) return false;
    const sim::Time pause = std::min(pause_after(waited), patience - waited);
    sleep_for(pause);
    waited += pause;
  }
  return true;
}

}  // namespace tutti::os
