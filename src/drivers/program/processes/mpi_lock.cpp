#include "drivers/program/processes/mpi_lock.hpp"

#include <algorithm>
#include <utility>

#include "api/abi/runtime.hpp"

namespace tutti::drivers {
namespace {

// Other threads make calls of their own while `unlocked` runs.
void outside_own_call(auto unlocked) {
  std::uint16_t& depth = abi::current_process->depth();
  const std::uint16_t own = std::exchange(depth, 0);
  unlocked();
  depth = own;
}

Outside outside_with(os::Pause pause) {
  if (pause == os::Pause::for_shared_memory) return Outside::ranks;
  const bool is_real = pause == os::Pause::for_file || pause == os::Pause::for_own_affairs;
  return is_real ? Outside::world : Outside::itself;
}

}  // namespace

void MpiLock::lock() {
  if (depth_++ > 0) return;
  if (!mutex_.try_lock()) {
    ++knocking_;
    line_.knock();
    mutex_.lock();
    --knocking_;
  }
  while (has_answer_)
    answer_seen_.wait(mutex_);
}

void MpiLock::unlock() {
  if (--depth_ == 0) mutex_.unlock();
}

Seat MpiLock::take_seat(Wait wait) {
  const auto seat =
      static_cast<Seat>(std::ranges::find(seats_, State::free, &Place::state) - seats_.begin());
  if (seat == std::ssize(seats_)) seats_.emplace_back();
  seats_[seat].state = State::waiting;
  connection_.calls().put(Call::wait, seat, wait);
  return seat;
}

os::Packet& MpiLock::await(Seat seat) {
  Place& place = seats_[seat];
  if (!threads_.alone()) note_answer(connection_.hand_over());
  while (place.state != State::answered) {
    if (has_keeper_ || has_answer_)
      outside_own_call([&] { place.called.wait(mutex_); });
    else
      keep();
  }
  place.state = State::free;
  has_answer_ = false;
  answer_seen_.notify_all();
  if (!has_keeper_) call_next_keeper();
  return place.results;
}

void MpiLock::call_next_keeper() {
  for (Seat seat = 0; seat < std::ssize(seats_); ++seat) {
    if (seats_[seat].state == State::waiting && seat != alarm_)
      return seats_[seat].called.notify_one();
  }
}

void MpiLock::keep() {
  has_keeper_ = true;
  if (threads_.alone() || has_stand_in_) {
    meter_.end_turn(connection_.now());
    rest(Outside::nothing);
  } else {
    deadlines_.expire(connection_.now());
    const os::Pause pause = let_threads_run();
    meter_.end_turn(connection_.now());
    if (pause == os::Pause::none && alarm_ == no_seat) set_alarm();
    rest(outside_with(pause));
  }
  has_keeper_ = false;
}

void MpiLock::rest(Outside outside) {
  if (outside == Outside::nothing) return note_answer(connection_.rest({}));
  note_answer(connection_.rest({outside, threads_.have_stirred(), deadlines_.earliest()}));
  deadlines_.expire(connection_.now());
}

os::Pause MpiLock::let_threads_run() {
  os::Pause pause = os::Pause::none;
  outside_own_call([&] {
    mutex_.unlock();
    pause = threads_.wait_until_quiet(meter_.patience());
    mutex_.lock();
  });
  return pause;
}

void MpiLock::stand_in(const std::function<void()>& work) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || has_keeper_ || has_answer_) return;
  for (Seat seat = 0; seat < std::ssize(seats_); ++seat) {
    if (seats_[seat].state != State::free && seat != alarm_) return;
  }
  ++depth_;
  ++abi::current_process->depth();
  has_stand_in_ = true;
  work();
  has_stand_in_ = false;
  --abi::current_process->depth();
  --depth_;
}

bool MpiLock::rest_for_others(Outside outside) {
  if (knocking_ > 0) return false;
  meter_.end_turn(connection_.now());
  rest(outside);
  return true;
}

// Simulated time must not run away from threads that are still computing.
void MpiLock::set_alarm() {
  alarm_ = take_seat(Wait::sleep);
  connection_.calls().put(std::max(meter_.background(connection_.now()), sim::microsecond));
}

void MpiLock::note_answer(Seat seat) {
  if (seat == no_seat) return;
  if (seat == alarm_) {
    seats_[std::exchange(alarm_, no_seat)].state = State::free;
    return;
  }
  seats_[seat].state = State::answered;
  std::swap(seats_[seat].results, connection_.results());
  has_answer_ = true;
  seats_[seat].called.notify_one();
}

}  // namespace tutti::drivers
