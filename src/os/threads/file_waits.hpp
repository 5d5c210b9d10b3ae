#pragma once

#include <functional>

#include "base/time.hpp"

namespace tutti::os {

// A simulated thread that waited for a file in Linux would hold up its rank's other threads, one of
// which may be about to write. So these come first, and return once the real call will not wait or
// no other thread can go on. For any other caller they do nothing.

// False if `patience` has run out.
bool let_threads_run_until(const std::function<bool()>& is_ready, sim::Time patience);

// For a call that waits unless the file is set not to.
void let_threads_run_until_readable(int descriptor);

}  // namespace tutti::os
