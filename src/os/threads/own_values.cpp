#include "os/threads/own_values.hpp"

#include <climits>
#include <utility>

#include "os/fibers/process.hpp"
#include "os/threads/scheduler.hpp"

namespace tutti::os {

OwnValues& OwnValues::of_running_thread() {
  const Scheduler* const scheduler = is_away() ? nullptr : Scheduler::of_running_rank();
  if (scheduler == nullptr || scheduler->is_first()) return *rank_part<OwnValues>();
  return scheduler->current().values;
}

// A destructor may make new objects, and set values again.
void OwnValues::destroy() {
  while (!objects_.empty()) {
    const Object object = objects_.back();
    objects_.pop_back();
    object.destructor(object.address, 0);
  }
  const ThreadKeys& keys = *rank_part<ThreadKeys>();
  for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; ++round) {
    for (std::size_t key = 0; key < values_.size(); ++key) {
      if (values_[key] != nullptr && keys.destructors[key] != nullptr)
        keys.destructors[key](std::exchange(values_[key], nullptr));
    }
  }
}

}  // namespace tutti::os
