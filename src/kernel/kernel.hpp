#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "kernel/agenda.hpp"
#include "kernel/cores.hpp"
#include "kernel/loose_end.hpp"
#include "kernel/messages.hpp"
#include "kernel/pollers.hpp"
#include "kernel/polls.hpp"
#include "kernel/requests.hpp"
#include "kernel/shared_groups.hpp"
#include "kernel/spins.hpp"

namespace tutti::kernel {

inline constexpr Rank max_ranks = 1 << 22;

// The state that all ranks share. It never waits and runs no rank's code: it says whose turn it is,
// and ranks act on it through a LocalPort.
class Kernel {
 public:
  // See Places for `hosts` and `cores`. Each rank starts with a turn, in order.
  Kernel(network::Network& network, Memory& memory, std::span<const machine::HostId> hosts,
         const Protocol& protocol, std::span<const std::uint32_t> cores = {});

  // Lets time pass until a rank can run. Gives nothing if none ever will, or none before `limit`,
  // which must not be past the horizon.
  std::optional<Turn> next_turn(sim::Time limit) {
    while (true) {
      while (!agenda_.has_ready()) {
        if (!pass_time(limit)) return std::nullopt;
      }
      const Turn turn = agenda_.take_ready();
      if (!absences_ || !absences_->is_away(turn.rank) || ends_absence(turn)) return turn;
    }
  }

  // Lets time pass although there is nothing to come, for a rank that waits outside MPI.
  void idle_until(sim::Time time) { agenda_.move_to(time); }

  // A receive that the rank has given up may still owe its sender an answer.
  void end(Rank rank) { messages_.read(rank); }

  const Turn* upcoming_turn(std::size_t skipped) const { return agenda_.upcoming(skipped); }

  // Whether there is anything to come. If not, ranks that have not ended are in a deadlock.
  bool has_events() const {
    return messages_.in_flight() || agenda_.sleepers() > 0 || cores_.busy() || spins_.has_alarms();
  }

  Rank ranks() const { return static_cast<Rank>(sites_.size()); }
  sim::Time now() const { return agenda_.now(); }

  // Now, or as much later as this rank is still busy with its messages.
  sim::Time clock_of(Rank rank) const {
    const Overheads* overheads = messages_.overheads();
    return overheads ? std::max(now(), overheads->busy_until(rank)) : now();
  }

  // Now, or as much later as some rank is still busy with its messages.
  sim::Time elapsed() const {
    const Overheads* overheads = messages_.overheads();
    return overheads ? std::max(now(), overheads->busy_until_latest()) : now();
  }

  const Traffic& traffic() const { return messages_.traffic(); }
  CallSite last_call(Rank rank) const { return sites_[rank]; }

  bool has_messages_in_flight() const { return messages_.in_flight(); }
  const GrowingPolls& growing_polls() const { return polls_; }
  Cores& cores() { return cores_; }
  const Cores& cores() const { return cores_; }
  Spins& spins() { return spins_; }
  const Spins& spins() const { return spins_; }
  const network::Network& network() const { return messages_.network(); }
  Pollers& pollers() { return pollers_; }
  const Pollers& pollers() const { return pollers_; }

  // By rank, and within a rank in an order that is the same on every run.
  std::vector<LooseEnd> loose_ends() const;

  // Nothing is known of those that come after the first `remembered_contexts`.
  static constexpr std::size_t remembered_contexts = 1 << 16;
  CallSite origin_of(ContextId context) const;

  const Request& request(RequestId id) const { return requests_[id]; }

  // It must outlive the run.
  void add_observer(Observer& observer) { requests_.observers().add(observer); }

 private:
  friend class LocalPort;

  bool pass_time(sim::Time limit);
  bool ends_absence(Turn turn);

  Protocol protocol_;
  Agenda agenda_;
  Spins spins_{agenda_};
  Requests requests_{agenda_, spins_};
  Messages messages_;
  Absences* absences_ = messages_.absences();
  GrowingPolls polls_{agenda_, protocol_};
  Pollers pollers_;
  Cores cores_;
  SharedGroups groups_;
  ContextId last_context_ = self_context;
  std::vector<CallSite> sites_;
  std::vector<CallSite> origins_;    // of the pairs of contexts after self_context
  std::map<Rank, LooseEnd> probes_;  // the blocking ones, by waiter
};

}  // namespace tutti::kernel
