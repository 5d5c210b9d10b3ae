#pragma once

#include <coroutine>
#include <utility>
#include <vector>

#include "coll/language/steps.hpp"

namespace tutti::coll {

class Strand;
class Schedule;

namespace step {

struct Together {
  std::vector<Schedule>& schedules;
};

}  // namespace step

// How a send and the receives that directly follow it are posted. Libraries post the receives
// first, as in MPI_Sendrecv. On TCP that makes two long messages take turns where they could cross.
enum class Posting : std::uint8_t { as_caller, receives_first, as_written };

// One rank's part in a collective: a coroutine that yields steps and other schedules. It does
// nothing until a Strand runs it, so it takes its arguments by value.
class [[nodiscard]] Schedule {
 public:
  class promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  Schedule(Schedule&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Schedule& operator=(Schedule&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Schedule() {
    if (handle_) handle_.destroy();
  }

  // With no caller to follow, receives come first.
  Schedule with(Posting posting) &&;

 private:
  friend class Strand;

  explicit Schedule(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// Runs up to 16 schedules side by side, and waits for all. Messages match only between schedules
// that have the same place in the list.
inline step::Together together(std::vector<Schedule>& schedules) {
  return {schedules};
}

Schedule together(Schedule first, Schedule second);

// Hands each step to the strand. Only a step that may have to wait suspends the coroutine.
class Schedule::promise_type {
 public:
  template <class Value>
  struct Answer : std::suspend_never {
    Value value;
    Value await_resume() const noexcept { return value; }
  };

  Schedule get_return_object() { return Schedule(Handle::from_promise(*this)); }
  std::suspend_always initial_suspend() noexcept { return {}; }
  std::suspend_always final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() { throw; }

  std::suspend_always yield_value(const step::Message& message);
  std::suspend_always yield_value(const step::Exchange& exchange);
  std::suspend_always yield_value(step::Wait wait);
  std::suspend_always yield_value(step::WaitAll);
  std::suspend_always yield_value(step::Together together);
  std::suspend_always yield_value(Schedule&& part);
  Answer<Ticket> yield_value(const step::Post& post);
  Answer<Buffer> yield_value(step::Scratch scratch);
  std::suspend_never yield_value(const step::Copy& copy);
  std::suspend_never yield_value(const step::Combine& combine);
  std::suspend_never yield_value(step::EndOfRound end);
  Answer<bool> yield_value(step::Carry carry);
  std::suspend_never yield_value(step::Stream stream);

 private:
  friend class Schedule;
  friend class Strand;

  Strand* strand_ = nullptr;
  Handle caller_;
  Ticket first_ticket_ = 0;
  Posting posting_ = Posting::as_caller;
};

}  // namespace tutti::coll
