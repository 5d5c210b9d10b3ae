#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "kernel/kernel.hpp"
#include "observe/history/critical_path.hpp"
#include "observe/history/listener.hpp"
#include "observe/history/regions.hpp"
#include "observe/history/sites.hpp"

namespace tutti::observe {

// Accounts for every instant of every rank, from what the kernel tells it, and passes that on.
class HistoryBuilder final : kernel::Observer {
 public:
  HistoryBuilder(kernel::Kernel& kernel, kernel::Rank ranks, bool keeps_critical_path);

  // Before the run. It must last until `finish`.
  void add(Listener& listener) { listeners_.push_back(&listener); }

  void rank_ended(kernel::Rank rank);

  // The run is over, however far its ranks have come.
  void finish();

  sim::Time now() const { return std::max(reached_, kernel_.now()); }
  const Sites& sites() const { return sites_; }
  const Regions& regions() const { return regions_; }

  // After `finish`.
  sim::Time end() const { return end_; }
  std::vector<PathTree::Leg> critical_legs() const { return path_.legs_of(last_rank_); }
  sim::Time grain_of_legs() const { return path_.grain(); }

 private:
  using Rank = kernel::Rank;
  using RequestId = kernel::RequestId;

  struct Account {
    sim::Time until = 0;      // all before it is accounted for
    sim::Time uncharged = 0;  // computation whose site is yet to come
    SiteId site = no_site;    // of its latest call
    int computing = 0;        // how many of its threads are
    std::optional<State> state;
    MemoryUse memory;                  // of the uncharged computation
    sim::Time core_done = sim::never;  // when its burst would end if memory took no time

    bool is_in_call() const { return state && state->kind == State::call; }
  };

  void began_turn(kernel::Turn turn, Rank waiter) override;
  void entered(kernel::CallSite site) override;
  void left() override;
  void reads_clock() override;
  void computes(const kernel::Work& work) override;
  void sets_out() override { begin_computing(); }
  void sleeps() override;
  void polled(const kernel::PollTarget& target, bool found) override;
  void controlled(int level, std::string_view name) override;
  void joined(const kernel::CollectivePart& part, std::string_view name) override;
  void opened(RequestId id) override;
  void closed(RequestId id) override;
  void occupied_gpu(RequestId id) override;
  void posted_send(RequestId id, const kernel::Send& send) override;
  void posted_receive(RequestId id, const kernel::Receive& receive) override;
  void announced(RequestId send) override;
  void matched(RequestId send, RequestId receive, bool left_early) override;
  void held_up(RequestId id, Rank rank) override;
  void read(RequestId id) override { start(id); }
  void reached(sim::Time time) override { reached_ = time; }
  void completed(RequestId id, const kernel::Turn* woken) override;

  Account& running() { return accounts_[turn_.rank]; }

  void tell(auto event, const auto&... arguments) {
    for (Listener* listener : listeners_)
      (listener->*event)(arguments...);
  }

  void begin_computing();
  void spend(Rank rank, Activity activity, sim::Time until);
  void spend_in_program(Rank rank, Activity activity, sim::Time until);
  void catch_up(Rank rank, sim::Time until);
  void charge_computation(Rank rank, SiteId site);
  sim::Time do_library_work();
  sim::Time start(RequestId id);
  void release_held_up();
  void begin_state(Rank rank, State state);
  void end_state(Rank rank);
  void change_regions(Rank rank, const std::vector<RegionId>& before);

  const kernel::Kernel& kernel_;
  std::vector<Listener*> listeners_;
  std::vector<Account> accounts_;
  std::vector<bool> computing_;  // by waiter
  Sites sites_;
  Regions regions_;
  CriticalPath path_;
  ByRequest<Message> messages_;
  std::uint64_t sent_ = 0;

  kernel::Turn turn_;
  Rank waiter_ = 0;
  sim::Time reached_ = 0;
  std::optional<kernel::CollectivePart> joining_;  // its request comes next
  std::string joining_name_;
  Rank returning_ = 0;
  std::vector<RequestId> held_up_;  // by that rank

  sim::Time end_ = 0;
  Rank last_rank_ = 0;
};

}  // namespace tutti::observe
