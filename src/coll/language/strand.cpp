#include "coll/language/strand.hpp"

#include <stdexcept>

namespace tutti::coll {

Strand::Strand(Schedule schedule, int lane) : schedule_(std::move(schedule)), lane_(lane) {
  call(schedule_.handle_);
}

bool Strand::advance() {
  while (true) {
    if (!branches_.empty() && !advance_branches()) return false;
    if (awaited_.first < awaited_.last && !settle(awaited_)) return false;
    awaited_ = {};
    if (!running_) return true;

    const Schedule::Handle resumed = running_;
    resumed.resume();
    if (!resumed.done()) continue;
    running_ = resumed.promise().caller_;
    if (!running_) awaited_ = {0, posted_};
  }
}

void Strand::hand_down_posting(Schedule::Handle callee) const {
  Posting& posting = callee.promise().posting_;
  if (running_ && posting == Posting::as_caller) posting = running_.promise().posting_;
}

void Strand::call(Schedule::Handle callee) {
  hand_down_posting(callee);
  Schedule::promise_type& promise = callee.promise();
  promise.strand_ = this;
  promise.first_ticket_ = posted_;
  promise.caller_ = std::exchange(running_, callee);
}

Ticket Strand::post(const step::Message& message) {
  start(message);
  return posted_++;
}

void Strand::fork(std::vector<Schedule>& schedules) {
  constexpr int most_branches = 16;
  int next_lane = lane_ * most_branches + 1;
  const int count = static_cast<int>(schedules.size());
  if (count > most_branches || next_lane + count > lanes)
    throw std::length_error("together() takes at most 16 schedules, and nests at most twice");
  for (Schedule& schedule : schedules) {
    hand_down_posting(schedule.handle_);
    branches_.push_back(branch(std::move(schedule), next_lane++));
  }
  schedules.clear();
}

bool Strand::advance_branches() {
  std::erase_if(branches_, [](const std::unique_ptr<Strand>& strand) { return strand->advance(); });
  return branches_.empty();
}

Schedule Schedule::with(Posting posting) && {
  handle_.promise().posting_ = posting;
  return std::move(*this);
}

Schedule together(Schedule first, Schedule second) {
  std::vector<Schedule> both;
  both.push_back(std::move(first));
  both.push_back(std::move(second));
  co_yield together(both);
}

using Promise = Schedule::promise_type;

std::suspend_always Promise::yield_value(const step::Message& message) {
  strand_->awaited_ = wait(strand_->posted_);
  strand_->post(message);
  return {};
}

std::suspend_always Promise::yield_value(const step::Exchange& exchange) {
  const Ticket first = strand_->post(exchange.first);
  return yield_value(wait(first, strand_->post(exchange.second)));
}

std::suspend_always Promise::yield_value(step::Wait wait) {
  strand_->awaited_ = wait;
  return {};
}

std::suspend_always Promise::yield_value(step::WaitAll) {
  return yield_value(step::Wait{first_ticket_, strand_->posted_});
}

std::suspend_always Promise::yield_value(step::Together together) {
  strand_->fork(together.schedules);
  return {};
}

std::suspend_always Promise::yield_value(Schedule&& part) {
  strand_->call(part.handle_);
  return {};
}

Promise::Answer<Ticket> Promise::yield_value(const step::Post& post) {
  return {{}, strand_->post(post.message)};
}

Promise::Answer<Buffer> Promise::yield_value(step::Scratch scratch) {
  return {{}, Buffer{strand_->new_area(scratch.count), 0, scratch.count}};
}

std::suspend_never Promise::yield_value(const step::Copy& copy) {
  strand_->perform(copy);
  return {};
}

std::suspend_never Promise::yield_value(const step::Combine& combine) {
  strand_->perform(combine);
  return {};
}

std::suspend_never Promise::yield_value(step::EndOfRound end) {
  ++end.loop.done;
  strand_->note_round(end.loop);
  return {};
}

Promise::Answer<bool> Promise::yield_value(step::Carry carry) {
  return {{}, strand_->set_carry(carry)};
}

std::suspend_never Promise::yield_value(step::Stream stream) {
  if (strand_->start_stream(stream)) ++strand_->posted_;
  return {};
}

}  // namespace tutti::coll
