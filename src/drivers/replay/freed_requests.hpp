#pragma once

#include <cstdint>
#include <list>
#include <set>
#include <vector>

#include "drivers/replay/pending.hpp"
#include "kernel/port.hpp"
#include "observe/traces/replayable/action.hpp"

namespace tutti::drivers {

// The requests that one rank has freed before their end, where something still depends on them.
class FreedRequests {
 public:
  explicit FreedRequests(kernel::Port& port) : port_(port) {}

  void keep(Pending request, const trace::action::Free& how);

  bool has_sends(std::int64_t buffer) const { return oldest_in(buffer) < next_number_; }

  // A request that completes when the sends so far have: those in this buffer, or with 0 all.
  kernel::RequestId start_drain(std::int64_t buffer);

 private:
  struct Orphan final : kernel::ProgressTask {
    Orphan(FreedRequests& keeper, Pending freed) : owner(keeper), request(std::move(freed)) {}
    void resume() override { owner.finish(*this); }

    FreedRequests& owner;
    Pending request;
    std::uint64_t number = 0;
    std::int64_t buffer = 0;
    std::list<Orphan>::iterator place;
  };

  struct Drain {
    std::int64_t buffer;
    std::uint64_t until;
    kernel::RequestId request;
  };

  std::uint64_t oldest_in(std::int64_t buffer) const;
  void finish(Orphan& orphan);
  void end_drains();

  kernel::Port& port_;
  std::list<Orphan> orphans_;
  std::uint64_t next_number_ = 0;
  std::set<std::pair<std::int64_t, std::uint64_t>> sends_;  // by number, in their buffer and in 0
  std::vector<Drain> drains_;
};

}  // namespace tutti::drivers
