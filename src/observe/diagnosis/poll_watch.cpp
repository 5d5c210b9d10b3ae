#include "observe/diagnosis/poll_watch.hpp"

#include "observe/diagnosis/standstill.hpp"

namespace tutti::observe {
namespace {

constexpr double seconds_between_looks = 0.1;
constexpr std::uint64_t least_failures = 20'000;

// A rank that works between its polls, or looks at the clock, may well stop by itself.
constexpr sim::Time patience_with_work = 3600 * sim::second;

// So may one that does next to nothing, if it is not proved to spin. This multiplies the limit.
constexpr double patience_without_proof = 20;

}  // namespace

bool PollWatch::finds_endless(const std::vector<bool>& ended) {
  if (limit_ == 0) return false;
  if (kernel_.traffic().messages != messages_ || kernel_.has_messages_in_flight()) {
    restart();
    return false;
  }
  quiet_seconds_ += seconds_between_looks;
  if (quiet_seconds_ < limit_) return false;
  if (!all_poll_in_vain(ended)) return false;
  // A rank may have just given up polling, so each must be seen at it once more.
  if (suspected_at_) return true;
  suspected_at_ = kernel_.now();
  return false;
}

void PollWatch::restart() {
  messages_ = kernel_.traffic().messages;
  quiet_since_ = kernel_.now();
  quiet_seconds_ = 0;
  suspected_at_.reset();
  kernel_.pollers().restart();
}

bool PollWatch::all_poll_in_vain(const std::vector<bool>& ended) const {
  const Standstill standstill(kernel_, ended, suspected_at());
  for (kernel::Rank rank = 0; rank < standstill.ranks(); ++rank) {
    const bool polls = standstill.state(rank) == Standstill::State::polling;
    if (polls && !polls_in_vain(kernel_.pollers()[rank])) return false;
  }
  return standstill.any(Standstill::State::polling) && !standstill.any(Standstill::State::outside);
}

bool PollWatch::polls_in_vain(const kernel::Poller& poller) const {
  if (poller.failures < least_failures) return false;
  if (poller.minds_time || poller.after_work > poller.failures / 2)
    return kernel_.now() - quiet_since_ > patience_with_work;
  return poller.spins || quiet_seconds_ > patience_without_proof * limit_;
}

}  // namespace tutti::observe
