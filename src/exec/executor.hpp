#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/block_pool.hpp"
#include "base/call_sizes.hpp"
#include "coll/chooser.hpp"
#include "coll/language/layout.hpp"
#include "coll/language/steps.hpp"
#include "coll/memory/locator.hpp"
#include "kernel/port.hpp"
#include "machine/machine.hpp"

namespace tutti::exec {

// How often a plan ran. A call counts once, however many ranks make it.
struct Usage {
  const coll::Plan* plan = nullptr;
  std::uint64_t calls = 0;
  CallSizes sizes;  // of the calls within one group of several ranks
};

using coll::Locator;

// Hears of the rounds of loops, and may leave some out.
class RoundSkipper {
 public:
  virtual ~RoundSkipper() = default;
  virtual void note_round(coll::Repetition& loop, int lane) = 0;
};

// Room for the arguments of one wait, which keeps its capacity for the next.
struct WaitLists {
  std::vector<kernel::RequestId> requests;
  std::vector<kernel::Outcome> outcomes;
};

// Where these ranks run. `hosts` has the host of each rank.
coll::Layout lay_out(const machine::Machine& platform, std::span<const machine::HostId> hosts,
                     std::span<const kernel::Rank> members);

// What the collectives of all the ranks in a process share.
class Executor {
 public:
  // `hosts` has the host of each rank. Schedules without data need no locator.
  Executor(kernel::Port& port, const Locator* locator, coll::Chooser& chooser,
           const machine::Machine& platform, std::span<const machine::HostId> hosts)
      : port_(port), locator_(locator), chooser_(chooser), platform_(platform), hosts_(hosts) {}

  kernel::Port& port() const { return port_; }
  const Locator& locator() const { return *locator_; }
  BlockPool& pool() { return pool_; }
  WaitLists& wait_lists() { return wait_lists_; }

  // Only for schedules without data. Null if there is none.
  RoundSkipper* skipper() const { return skipper_; }
  void set_skipper(RoundSkipper* skipper) { skipper_ = skipper; }

  coll::Chooser& chooser() const { return chooser_; }
  const coll::Plan& plan_on_gpus(coll::Call call) const {
    call.on_gpus = true;
    return chooser_.plan(call);
  }
  void count_call(const coll::Plan& plan, const coll::Call& call);

  // In the order of first use.
  const std::vector<Usage>& usage() const { return usage_; }
  void forget_usage() { usage_.clear(); }

  coll::Layout lay_out(std::span<const kernel::Rank> members) const {
    return exec::lay_out(platform_, hosts_, members);
  }

 private:
  kernel::Port& port_;
  const Locator* locator_;
  coll::Chooser& chooser_;
  const machine::Machine& platform_;
  std::span<const machine::HostId> hosts_;
  RoundSkipper* skipper_ = nullptr;
  BlockPool pool_;
  WaitLists wait_lists_;
  std::vector<Usage> usage_;
};

}  // namespace tutti::exec
