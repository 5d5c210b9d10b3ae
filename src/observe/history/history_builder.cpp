#include "observe/history/history_builder.hpp"

#include <algorithm>
#include <utility>

namespace tutti::observe {

HistoryBuilder::HistoryBuilder(kernel::Kernel& kernel, Rank ranks, bool keeps_critical_path)
    : kernel_(kernel),
      accounts_(ranks),
      computing_(ranks),
      regions_(ranks),
      path_(ranks, keeps_critical_path) {
  kernel.add_observer(*this);
}

void HistoryBuilder::spend(Rank rank, Activity activity, sim::Time until) {
  Account& account = accounts_[rank];
  if (until <= account.until) return;
  SiteId site = no_site;
  if (activity == Activity::computing) {
    account.uncharged += until - account.until;
  } else {
    site = account.site;
    charge_computation(rank, site);
    sites_.charge(site, activity, until - account.until);
  }
  tell(&Listener::spent, rank, activity, site, account.until, until);
  account.until = until;
}

// Time that no message explains.
void HistoryBuilder::spend_in_program(Rank rank, Activity activity, sim::Time until) {
  if (until <= accounts_[rank].until && accounts_[rank].uncharged > 0) return;
  spend(rank, activity, until);
  path_.go_on(rank, activity, accounts_[rank].site, until);
}

void HistoryBuilder::catch_up(Rank rank, sim::Time until) {
  if (accounts_[rank].computing > 0)
    spend(rank, Activity::computing, until);
  else
    spend_in_program(rank, Activity::waiting, until);
}

void HistoryBuilder::charge_computation(Rank rank, SiteId site) {
  Account& account = accounts_[rank];
  if (account.uncharged == 0) return;
  sites_.charge(site, Activity::computing, std::exchange(account.uncharged, 0));
  sites_.charge(site, std::exchange(account.memory, {}));
  path_.go_on(rank, Activity::computing, site, account.until);
}

// Gives the time at which the running rank is done with the messages that it has handled.
sim::Time HistoryBuilder::do_library_work() {
  const sim::Time done = kernel_.clock_of(turn_.rank);
  if (running().computing > 0) return done;
  if (turn_.token == kernel::program_token) {
    spend_in_program(turn_.rank, Activity::transferring, done);
  } else {
    spend(turn_.rank, Activity::waiting, now());
    spend(turn_.rank, Activity::transferring, done);
  }
  return done;
}

void HistoryBuilder::begin_state(Rank rank, State state) {
  end_state(rank);
  Account& account = accounts_[rank];
  account.state = state;
  tell(&Listener::began, rank, state, account.until);
}

void HistoryBuilder::end_state(Rank rank) {
  Account& account = accounts_[rank];
  if (!account.state) return;
  tell(&Listener::ended, rank, *account.state, account.until);
  account.state.reset();
}

// Regions may overlap, and states may not: those within one that ends are ended and begun again.
void HistoryBuilder::change_regions(Rank rank, const std::vector<RegionId>& before) {
  const std::vector<RegionId> after = regions_.open_on(rank);
  if (after == before) return;
  end_state(rank);
  const std::size_t kept = std::ranges::mismatch(before, after).in1 - before.begin();
  for (std::size_t depth = before.size(); depth > kept; --depth)
    tell(&Listener::ended, rank, State{State::region, before[depth - 1]}, accounts_[rank].until);
  for (std::size_t depth = kept; depth < after.size(); ++depth)
    tell(&Listener::began, rank, State{State::region, after[depth]}, accounts_[rank].until);
}

void HistoryBuilder::began_turn(kernel::Turn turn, Rank waiter) {
  turn_ = turn;
  waiter_ = waiter;
  if (turn.token != kernel::program_token) return;
  catch_up(turn.rank, now());
  if (const sim::Time done = std::exchange(running().core_done, sim::never); done < now())
    running().memory.seconds += sim::to_seconds(now() - done);
  if (waiter >= std::ssize(computing_)) computing_.resize(waiter + 1);
  if (computing_[waiter]) --running().computing;
  computing_[waiter] = false;
}

void HistoryBuilder::entered(kernel::CallSite site) {
  running().site = sites_.count_call(site);
  charge_computation(turn_.rank, running().site);
  begin_state(turn_.rank, {State::call, site.function});
  release_held_up();
}

void HistoryBuilder::left() {
  if (!running().is_in_call()) return;
  do_library_work();
  end_state(turn_.rank);
}

void HistoryBuilder::begin_computing() {
  do_library_work();
  release_held_up();
  if (!running().state) begin_state(turn_.rank, {State::computation});
  if (!computing_[waiter_]) ++running().computing;
  computing_[waiter_] = true;
}

void HistoryBuilder::reads_clock() {
  begin_computing();
  tell(&Listener::read_clock, turn_.rank, kernel_.clock_of(turn_.rank));
}

void HistoryBuilder::computes(const kernel::Work& work) {
  begin_computing();
  if (work.memory_bytes == 0) return;
  running().memory.bytes += work.memory_bytes;
  running().core_done = kernel_.clock_of(turn_.rank) +
                        sim::from_seconds(kernel_.cores().seconds_of_core(turn_.rank, work));
}

// Within a call, it is the library that polls.
void HistoryBuilder::sleeps() {
  if (!running().is_in_call()) begin_computing();
}

void HistoryBuilder::polled(const kernel::PollTarget& target, bool found) {
  path_.poll(turn_.rank, target.kind, found, running().site, now());
}

void HistoryBuilder::controlled(int level, std::string_view name) {
  const std::vector<RegionId> before = regions_.open_on(turn_.rank);
  regions_.control(turn_.rank, level, name);
  change_regions(turn_.rank, before);
}

sim::Time HistoryBuilder::start(RequestId id) {
  const sim::Time time = do_library_work();
  path_.start(id, turn_, running().site, now(), time);
  return time;
}

void HistoryBuilder::joined(const kernel::CollectivePart& part, std::string_view name) {
  joining_ = part;
  joining_name_ = name;
}

void HistoryBuilder::opened(RequestId id) {
  if (!joining_) return;
  tell(&Listener::joined, turn_.rank, id, *joining_, joining_name_, kernel_.clock_of(turn_.rank));
  joining_.reset();
}

void HistoryBuilder::occupied_gpu(RequestId id) {
  start(id);
}

void HistoryBuilder::closed(RequestId id) {
  const sim::Time time = start(id);
  path_.show(turn_.rank, id, false, running().site, now());
  tell(&Listener::parted, id, time);
}

void HistoryBuilder::posted_receive(RequestId id, const kernel::Receive& receive) {
  const sim::Time time = start(id);
  messages_[id].serial = 0;
  if (receive.envelope.tag != kernel::standing_tag) tell(&Listener::expected, turn_.rank, id, time);
}

void HistoryBuilder::posted_send(RequestId id, const kernel::Send& send) {
  const sim::Time time = start(id);
  Message& message = messages_[id];
  message.serial = 0;
  path_.show(send.to, id, true, running().site, now());
  if (send.control) return;

  const kernel::Request& request = kernel_.request(id);
  message = {.serial = ++sent_,
             .sent = time,
             .bytes = request.size(),
             .from = request.owner,
             .to = send.to,
             .context = send.envelope.context,
             .tag = send.envelope.tag,
             .crosses_network = request.crosses_network()};
  tell(&Listener::sent, message, id);
  if (request.complete) tell(&Listener::completed, request.owner, id, false, time);
}

void HistoryBuilder::announced(RequestId send) {
  const Rank receiver = kernel_.request(send).mailbox;
  path_.show(receiver, send, true, accounts_[receiver].site, now());
}

void HistoryBuilder::matched(RequestId send, RequestId receive, bool left_early) {
  path_.match(send, receive, left_early);
  messages_[receive] = messages_[send];
}

// The rank's computation has no site yet, so its path must wait for what it does next.
void HistoryBuilder::held_up(RequestId id, Rank rank) {
  if (std::exchange(returning_, rank) != rank) held_up_.clear();
  held_up_.push_back(id);
}

void HistoryBuilder::release_held_up() {
  if (held_up_.empty() || returning_ != turn_.rank) return;
  charge_computation(turn_.rank, no_site);
  for (const RequestId id : held_up_)
    start(id);
  held_up_.clear();
}

void HistoryBuilder::completed(RequestId id, const kernel::Turn* woken) {
  const kernel::Request& request = kernel_.request(id);
  const Rank rank = request.owner;
  const Account& account = accounts_[rank];
  const bool is_receive = request.kind == kernel::RequestKind::receive;
  const bool has_message = request.kind != kernel::RequestKind::task && messages_[id].serial != 0;
  if (is_receive && has_message) tell(&Listener::arrived, messages_[id], id, now());
  if (is_receive ? request.envelope.tag != kernel::standing_tag : has_message)
    tell(&Listener::completed, rank, id, request.cancelled, now());
  if (!woken) {
    if (request.kind != kernel::RequestKind::task) path_.show(rank, id, false, account.site, now());
    return;
  }
  if (account.computing == 0) {
    spend(rank, Activity::waiting, std::min(path_.start_of(id), now()));
    spend(rank, Activity::transferring, now());
  }
  path_.wake({rank, woken->token}, id, account.site, now());
}

void HistoryBuilder::rank_ended(Rank rank) {
  charge_computation(rank, no_site);
  accounts_[rank].computing = 0;
  end_state(rank);
  const std::vector<RegionId> before = regions_.open_on(rank);
  regions_.close_all(rank);
  change_regions(rank, before);
}

void HistoryBuilder::finish() {
  const auto ranks = static_cast<Rank>(accounts_.size());
  end_ = std::max(now(), kernel_.elapsed());
  for (Rank rank = 0; rank < ranks; ++rank) {
    if (accounts_[rank].computing > 0) catch_up(rank, end_);
    if (accounts_[rank].until > accounts_[last_rank_].until) last_rank_ = rank;
  }
  for (Rank rank = 0; rank < ranks; ++rank) {
    charge_computation(rank, no_site);
    catch_up(rank, end_);
    rank_ended(rank);
  }
}

}  // namespace tutti::observe
