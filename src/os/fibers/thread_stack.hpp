#pragma once

#include <cstddef>

#include "os/memory.hpp"

namespace tutti::os {

// The stack of a rank's further thread. It has an address of its own and is never put away. Once
// it is destroyed, it serves the next thread of any rank.
class ThreadStack {
 public:
  // Throws InputError if there is no room.
  explicit ThreadStack(std::size_t size);
  ThreadStack(const ThreadStack&) = delete;
  ThreadStack& operator=(const ThreadStack&) = delete;
  ~ThreadStack();

  std::byte* top() const { return at_address(range_.end()); }

 private:
  Range range_;
};

}  // namespace tutti::os
