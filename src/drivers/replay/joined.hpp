#pragma once

#include <vector>

#include "drivers/replay/pending.hpp"
#include "kernel/port.hpp"
#include "observe/traces/replayable/action.hpp"

namespace tutti::drivers {

// A request that stands for others: see trace::action::Join. It starts when it is made.
class Joined final : public Errand, kernel::ProgressTask {
 public:
  Joined(kernel::Port& port, std::vector<Pending> parts, std::vector<trace::action::Step> steps);

  kernel::RequestId request() const { return request_; }

  // Of its last messages, counted from 0: those of the steps, if there are any.
  bool has_finished(std::size_t part) const {
    return steps_.empty() && (part >= parts_.size() || port_.peek(parts_[part].id));
  }

 private:
  void await_parts();
  void resume() override;

  void take(const kernel::Send& send) { parts_.push_back({port_.post(send)}); }
  void take(const kernel::Receive& receive) { parts_.push_back({port_.post(receive)}); }
  void take(const kernel::Packing& packing) { port_.charge(packing.handling()); }

  kernel::Port& port_;
  kernel::RequestId request_;
  std::vector<Pending> parts_;
  std::vector<trace::action::Step> steps_;
};

}  // namespace tutti::drivers
