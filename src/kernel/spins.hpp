#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "kernel/agenda.hpp"

namespace tutti::kernel {

// Skips ranks that spin ahead in time, in a model where every poll has the same small cost.
//
// A query of a rank that spins becomes a nap. News for the rank, which is a request that completes
// or a message that arrives, ends the nap at the instant at which its next poll would have looked.
// The rank may also be waiting for the clock or for a flag in memory, so a nap lasts only a small
// part of the time that it has spun.
class Spins {
 public:
  struct Query {
    Rank rank = 0;
    Rank waiter = 0;
    Loop loop = Loop::working;
    Address site = 0;
    bool reads_clock = false;
    sim::Time delay = 0;  // until the rank is free
    sim::Time cost = 0;
  };

  explicit Spins(Agenda& agenda) : agenda_(agenda) {}

  // Idle polls are taken for a spin, with no proof, after this many of all ranks together.
  static constexpr std::uint64_t usual_patience = 1 << 24;
  void set_patience(std::uint64_t polls) { patience_ = polls; }

  // Gives the waiter a turn when the query is over. `busy` counts the messages in flight and the
  // computations on shared cores.
  void begin(const Query& query, std::size_t busy);

  // The same for a call that waits for news, however long that takes.
  void await_news(Rank rank, Rank waiter, sim::Time cost);

  // Around each wait of a rank in a loop of polls, which does not count as something to come.
  bool is_idle(Rank rank) const {
    return spinners_ > 0 && rank < std::ssize(spins_) && spins_[rank].idle;
  }
  void count_idle(int change) { idle_ += change; }

  // The rank does something else than query.
  void interrupt(Rank rank) {
    if (spinners_ > 0) [[unlikely]]
      end_by_itself(rank);
  }

  void tell_news(Rank rank) {
    if (spinners_ > 0 || !naps_.empty()) [[unlikely]]
      note_news(rank);
  }

  // Ends the naps of those that have had news. Call it before time moves on.
  void rouse() {
    if (!roused_.empty()) [[unlikely]]
      end_naps_early();
  }

  bool has_alarms() const { return !alarms_.empty() || !roused_.empty(); }
  sim::Time next_alarm() const { return alarms_.empty() ? sim::never : alarms_.begin()->first; }

  // Ends the naps that are due.
  void advance();

  // The most time that was skipped, with no proof, in a loop that then ended without any news.
  sim::Time doubtful_time() const;

 private:
  struct Spin {
    sim::Time since = sim::never;
    std::uint64_t polls = 0;
    sim::Time presumed = 0;  // skipped with no proof
    Address site = 0;
    bool reads_clock = false;
    bool idle = false;
    bool proved = false;
    bool has_napped = false;

    bool is_active() const { return since != sim::never; }
    bool has_time_out() const { return has_napped && reads_clock && polls > 0; }
    sim::Time doubtful() const { return reads_clock ? 0 : presumed; }
  };

  struct Nap {
    Rank waiter = 0;
    sim::Time start = 0;
    sim::Time step = 0;
    sim::Time end = sim::never;
  };

  bool expects_deadline(const Spin& spin) const;
  bool has_outlasted_patience(const Spin& spin) const;
  bool is_anything_to_come(std::size_t busy) const;
  void end(Spin& spin);
  void end_by_itself(Rank rank);
  void note_news(Rank rank);
  void end_naps_early();

  Agenda& agenda_;
  std::vector<Spin> spins_;  // by rank; empty until one spins
  std::size_t spinners_ = 0;
  std::int64_t idle_ = 0;
  std::uint64_t patience_ = usual_patience;
  std::set<Address> waiting_sites_;  // of loops that were taken for spins, and did end with news
  std::map<Address, bool> has_timed_out_;  // by site, of loops that poll and read the clock
  sim::Time doubtful_ = 0;

  std::multimap<Rank, Nap> naps_;
  std::multiset<std::pair<sim::Time, Rank>> alarms_;  // of the naps that have an end
  std::vector<Rank> roused_;
};

}  // namespace tutti::kernel
