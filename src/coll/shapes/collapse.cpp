#include "coll/shapes/collapse.hpp"

#include <algorithm>

#include "coll/shapes/digits.hpp"
#include "coll/shapes/hypercube.hpp"

namespace tutti::coll {

Collapse::Collapse(Peers peers, int active, int longest_run, Keeper keeper)
    : peers_(std::move(peers)),
      active_(active),
      longest_run_(longest_run),
      keeper_(keeper),
      run_(std::max(peers_.me() / longest_run, peers_.me() - (peers_.size() - active))) {}

Collapse Collapse::to_power(const Peers& peers, int radix, Keeper keeper) {
  return {peers, floor_power(peers.size(), radix), radix, keeper};
}

Collapse Collapse::to_even(const Peers& peers, Keeper keeper) {
  return {peers, std::max(peers.size() / 2 * 2, 1), 2, keeper};
}

int Collapse::first_of(int run) const {
  const int sitting_out = peers_.size() - active_;
  return static_cast<int>(std::min<Count>(Count{run} * longest_run_, run + sitting_out));
}

int Collapse::keeper_of(int run) const {
  return keeper_ == Keeper::first ? first_of(run) : first_of(run + 1) - 1;
}

Peers Collapse::active() const {
  if (active_ == peers_.size()) return peers_;
  return peers_.subset(active_, run_,
                       [collapse = *this](int run) { return collapse.keeper_of(run); });
}

Peers Collapse::run() const {
  const int first = first_of(run_);
  return peers_.subset(first_of(run_ + 1) - first, peers_.me() - first,
                       [first](int index) { return first + index; });
}

Shares Collapse::merged(Shares shares) const {
  if (active_ == peers_.size()) return shares;
  return {active_, [collapse = *this, shares = std::move(shares)](int first, int last) {
            return shares.range(collapse.first_of(first), collapse.first_of(last));
          }};
}

Schedule Collapse::reduce(Pieces data) const {
  if (!takes_part()) {
    co_yield send(data, peers_[keeper_of(run_)]);
    co_return;
  }
  const int others = first_of(run_ + 1) - first_of(run_) - 1;
  if (others == 0) co_return;
  const Buffer operand = co_yield scratch(data.count());
  const bool from_left = keeper_ == Keeper::last;
  for (int distance = 1; distance <= others; ++distance) {
    co_yield receive(operand, peers_.behind(from_left ? distance : -distance));
    co_yield combine(operand, data, from_left ? Side::left : Side::right);
  }
}

Schedule Collapse::gather(Shares shares) const {
  if (!takes_part()) {
    co_yield send(shares[peers_.me()], peers_[keeper_of(run_)]);
    co_return;
  }
  for (int peer = first_of(run_); peer < first_of(run_ + 1); ++peer)
    if (peer != peers_.me()) co_yield post(receive(shares[peer], peers_[peer]));
  co_yield wait_all();
}

Schedule Collapse::reduce_in_shares(Buffer data) const {
  const Peers members = run();
  if (members.size() == 1) co_return;
  const Shares shares = divide(data, members.size(), Cut::halves);
  const Collapse to_keeper(members, 1, members.size(), keeper_);
  co_yield reduce_scatter_by(near_first_exchange(members, shares, members.size()));
  co_yield to_keeper.gather(shares);
}

Schedule Collapse::bcast(Pieces data) const {
  return scatter(repeated(std::move(data), peers_.size()));
}

Schedule Collapse::scatter(Shares shares, Empty empty) const {
  const bool always = empty == Empty::sent;
  if (!takes_part()) {
    if (always || !shares[peers_.me()].empty())
      co_yield receive(shares[peers_.me()], peers_[keeper_of(run_)]);
    co_return;
  }
  for (int peer = first_of(run_); peer < first_of(run_ + 1); ++peer)
    if (peer != peers_.me() && (always || !shares[peer].empty()))
      co_yield post(send(shares[peer], peers_[peer]));
  co_yield wait_all();
}

}  // namespace tutti::coll
