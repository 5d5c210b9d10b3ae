#pragma once

#include <mutex>
#include <unordered_map>

#include "deploy/world.hpp"

namespace tutti::deploy {

// A program may free a datatype or an op that a collective still uses. A copy would not do, since
// an op may compare the datatype that it is given. So the library hears of it only when the
// collective is over. For any thread.
class Holds {
 public:
  using Free = int (*)(pmpi::Handles);

  void hold(Handle handle);
  void release(Handle handle);

  // False if it is not held, and so can be freed at once.
  bool free_later(Handle handle, Free free);

 private:
  struct Held {
    int holders = 0;
    int frees = 0;  // MPI_Type_get_contents gives a handle out again
    Free free = nullptr;
  };

  std::mutex mutex_;
  std::unordered_map<std::uintptr_t, Held> held_;
};

}  // namespace tutti::deploy
