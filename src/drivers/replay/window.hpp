#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "exec/window/origin.hpp"
#include "exec/window/target.hpp"
#include "observe/traces/replayable/action.hpp"

namespace tutti::drivers {

struct ReplayedCommand : exec::WindowCommand {
  std::shared_ptr<const trace::action::AccessPackings> packings;
};

// A replay moves no data, so commands wait here for their targets: by window, target and origin.
using CommandPost = std::multimap<std::tuple<kernel::ContextId, int, int>, ReplayedCommand>;

// One rank's part in a window of a trace. Like its bases, it gives requests instead of waiting.
class ReplayedWindow final : exec::WindowTarget<ReplayedCommand> {
 public:
  using Request = std::optional<kernel::RequestId>;

  // It starts to serve. The members and the post must outlive it.
  ReplayedWindow(kernel::Port& port, const trace::action::OpenWindow& opening,
                 const exec::Members& members, CommandPost& post);

  int size() const { return size_; }
  void date_locks(sim::Time time) { date_of_locks_ = time; }

  Request until_room(int target) { return origin_.until_room(target); }
  Request issue(const trace::action::Access& access);
  Request until_flushed(int target, bool local) { return origin_.until_flushed(target, local); }

  using WindowTarget::begin_stop;
  bool has_work() const { return !is_idle() || !origin_.is_idle(); }

 private:
  struct Sizes {
    std::int64_t sent = 0;
    std::int64_t fetched = 0;

    kernel::Region operand() const { return exec::WindowChannel::ballast(sent); }
    kernel::Region result() const { return exec::WindowChannel::ballast(fetched); }
    static void deliver(std::uint64_t /*bytes*/) {}
    static bool runs_program_code() { return false; }
  };

  bool admit(ReplayedCommand& command, int origin) override;
  void carry_out(const ReplayedCommand& command, int origin) override;

  kernel::ContextId context_;
  int me_;
  int size_;
  CommandPost& post_;
  exec::WindowOrigin<Sizes> origin_;
  sim::Time date_of_locks_ = 0;
};

}  // namespace tutti::drivers
