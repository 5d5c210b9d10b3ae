#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "api/cuda/item.hpp"

namespace tutti::cuda {

// The functions of the program's that a rank has put into its streams. As in CUDA, a thread of
// their own runs them, so they may lock, sleep and compute. It lives while any is queued.
class HostFunctions {
 public:
  // `site` is the call that gives the function.
  Work work_of(std::function<void()> function, const kernel::Send& delay, kernel::CallSite site);

 private:
  class Turn;

  struct Due {
    std::function<void()> function;
    kernel::RequestId request{};  // its stream waits for this
  };

  void expect_one(kernel::CallSite site);
  void run_all();

  std::deque<Due> due_;
  ItemRef alarm_;  // for which the thread waits while none is due
  int queued_ = 0;
  kernel::CallSite site_;
};

}  // namespace tutti::cuda
