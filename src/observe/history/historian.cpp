#include "observe/history/historian.hpp"

#include <algorithm>
#include <utility>

namespace tutti::observe {
namespace {

bool is_standing(const kernel::Request& request) {
  return request.envelope.tag == kernel::standing_tag;
}

}  // namespace

Historian::Historian(kernel::Kernel& kernel, Rank ranks)
    : kernel_(kernel), accounts_(ranks), computing_(ranks), regions_(ranks), path_(ranks) {
  kernel.set_timekeeper(*this);
}

void Historian::spend(Rank rank, Activity activity, sim::Time until) {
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
  for (Listener* listener : listeners_)
    listener->spent(rank, activity, site, account.until, until);
  account.until = until;
}

// Time that no message explains.
void Historian::spend_in_program(Rank rank, Activity activity, sim::Time until) {
  if (until <= accounts_[rank].until && accounts_[rank].uncharged > 0) return;
  spend(rank, activity, until);
  path_.go_on(rank, activity, accounts_[rank].site, until);
}

void Historian::catch_up(Rank rank, sim::Time until) {
  if (accounts_[rank].computing > 0)
    spend(rank, Activity::computing, until);
  else
    spend_in_program(rank, Activity::waiting, until);
}

void Historian::charge_computation(Rank rank, SiteId site) {
  Account& account = accounts_[rank];
  if (account.uncharged == 0) return;
  sites_.charge(site, Activity::computing, std::exchange(account.uncharged, 0));
  path_.go_on(rank, Activity::computing, site, account.until);
}

// Gives the time at which the running rank is done with the messages that it has handled.
sim::Time Historian::do_library_work() {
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

void Historian::begin_state(Rank rank, State state) {
  end_state(rank);
  Account& account = accounts_[rank];
  account.state = state;
  for (Listener* listener : listeners_)
    listener->began(rank, state, account.until);
}

void Historian::end_state(Rank rank) {
  Account& account = accounts_[rank];
  if (!account.state) return;
  for (Listener* listener : listeners_)
    listener->ended(rank, *account.state, account.until);
  account.state.reset();
}

// Regions may overlap, and states may not: those within one that ends are ended and begun again.
void Historian::change_regions(Rank rank, const std::vector<RegionId>& before) {
  const std::vector<RegionId> after = regions_.open_on(rank);
  if (after == before) return;
  end_state(rank);
  const std::size_t kept = std::ranges::mismatch(before, after).in1 - before.begin();
  for (Listener* listener : listeners_) {
    for (std::size_t depth = before.size(); depth > kept; --depth)
      listener->ended(rank, {State::region, before[depth - 1]}, accounts_[rank].until);
    for (std::size_t depth = kept; depth < after.size(); ++depth)
      listener->began(rank, {State::region, after[depth]}, accounts_[rank].until);
  }
}

void Historian::began_turn(kernel::Turn turn, Rank waiter) {
  turn_ = turn;
  waiter_ = waiter;
  if (turn.token != kernel::program_token) return;
  catch_up(turn.rank, now());
  if (waiter >= std::ssize(computing_)) computing_.resize(waiter + 1);
  if (computing_[waiter]) --running().computing;
  computing_[waiter] = false;
}

void Historian::entered(kernel::CallSite site) {
  running().site = sites_.count_call(site);
  charge_computation(turn_.rank, running().site);
  begin_state(turn_.rank, {State::call, site.function});
  release_held_up();
}

void Historian::left() {
  if (!running().is_in_call()) return;
  do_library_work();
  end_state(turn_.rank);
}

void Historian::computes() {
  do_library_work();
  release_held_up();
  if (!running().state) begin_state(turn_.rank, {State::computation});
  if (!computing_[waiter_]) ++running().computing;
  computing_[waiter_] = true;
}

// Within a call, it is the library that polls.
void Historian::sleeps() {
  if (!running().is_in_call()) computes();
}

void Historian::polled(kernel::Poll kind, bool found) {
  path_.poll(turn_.rank, kind, found, running().site, now());
}

void Historian::controlled(int level, std::string_view name) {
  const std::vector<RegionId> before = regions_.open_on(turn_.rank);
  regions_.control(turn_.rank, level, name);
  change_regions(turn_.rank, before);
}

sim::Time Historian::start(RequestId id) {
  const sim::Time time = do_library_work();
  path_.start(id, turn_, running().site, now(), time);
  return time;
}

void Historian::joined(const kernel::CollectivePart& part, std::string_view name) {
  joining_ = part;
  joining_name_ = name;
}

void Historian::opened(RequestId id) {
  if (!joining_) return;
  for (Listener* listener : listeners_)
    listener->joined(turn_.rank, id, *joining_, joining_name_, kernel_.clock_of(turn_.rank));
  joining_.reset();
}

void Historian::closed(RequestId id) {
  const sim::Time time = start(id);
  path_.show(turn_.rank, id, false, running().site, now());
  for (Listener* listener : listeners_)
    listener->parted(id, time);
}

void Historian::posted(RequestId id, const kernel::Request& request, bool control) {
  const sim::Time time = start(id);
  Message& message = messages_[id];
  message.serial = 0;
  if (request.kind != kernel::RequestKind::send) {
    if (is_standing(request)) return;
    for (Listener* listener : listeners_)
      listener->expected(request.owner, id, time);
    return;
  }
  path_.show(request.mailbox, id, true, running().site, now());
  if (control) return;

  message = {.serial = ++sent_,
             .sent = time,
             .bytes = request.data.bytes + request.padding,
             .from = request.owner,
             .to = request.mailbox,
             .context = request.envelope.context,
             .tag = request.envelope.tag,
             .crosses_network = request.crosses_network()};
  for (Listener* listener : listeners_) {
    listener->sent(message, id);
    if (request.complete) listener->completed(request.owner, id, false, time);
  }
}

void Historian::announced(RequestId send, const kernel::Request& request) {
  path_.show(request.mailbox, send, true, accounts_[request.mailbox].site, now());
}

void Historian::matched(RequestId send, RequestId receive, bool left_early) {
  path_.match(send, receive, left_early);
  messages_[receive] = messages_[send];
}

// The rank's computation has no site yet, so its path must wait for what it does next.
void Historian::held_up(RequestId id, Rank rank) {
  if (std::exchange(returning_, rank) != rank) held_up_.clear();
  held_up_.push_back(id);
}

void Historian::release_held_up() {
  if (held_up_.empty() || returning_ != turn_.rank) return;
  charge_computation(turn_.rank, no_site);
  for (const RequestId id : held_up_)
    start(id);
  held_up_.clear();
}

void Historian::completed(RequestId id, const kernel::Request& request, const kernel::Turn* woken) {
  const Rank rank = request.owner;
  const Account& account = accounts_[rank];
  if (request.kind == kernel::RequestKind::receive && messages_[id].serial != 0) {
    for (Listener* listener : listeners_)
      listener->arrived(messages_[id], id, now());
  }
  const bool is_known = request.kind == kernel::RequestKind::send
                            ? messages_[id].serial != 0
                            : request.kind == kernel::RequestKind::receive && !is_standing(request);
  if (is_known) {
    for (Listener* listener : listeners_)
      listener->completed(rank, id, request.cancelled, now());
  }
  if (!woken) {
    if (request.kind != kernel::RequestKind::chore)
      path_.show(rank, id, false, account.site, now());
    return;
  }
  if (account.computing == 0) {
    spend(rank, Activity::waiting, std::min(path_.start_of(id), now()));
    spend(rank, Activity::transferring, now());
  }
  path_.wake({rank, woken->token}, id, account.site, now());
}

void Historian::rank_ended(Rank rank) {
  charge_computation(rank, no_site);
  accounts_[rank].computing = 0;
  end_state(rank);
  const std::vector<RegionId> before = regions_.open_on(rank);
  regions_.close_all(rank);
  change_regions(rank, before);
}

void Historian::finish() {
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
