#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <queue>
#include <string_view>
#include <tuple>
#include <vector>

#include "os/fibers/thread_locals.hpp"
#include "os/fibers/thread_stack.hpp"
#include "os/threads/own_values.hpp"
#include "os/threads/threading.hpp"
#include "os/world.hpp"

namespace tutti::os {

// Runs a rank's threads within its fiber, always the one whose clock shows the earliest time.
//
// They run ahead of the simulation, since nothing outside the rank can reach them, and the rank is
// charged at its next call. Only while a thread is parked in a call, which may end at any instant,
// do the others keep pace with the simulation. A subclass connects them to it.
class Scheduler : public Threading {
 public:
  enum class Waking : std::uint8_t { woken, to_look, at_deadline };

  // Whether what a thread waits for may also come without a call of `wake`.
  enum class Polling : std::uint8_t { no, ever_slower, steadily };

  class Thread : public Handle {
   public:
    Thread() = default;  // a rank's first
    Thread(std::size_t stack_size, int number);
    ~Thread() override;

    int number() const { return number_; }  // within its rank; 0 for the first
    int id() const { return id_; }          // above those of Linux and of the ranks
    std::uint64_t pointer() const;          // to its thread-local variables; not for the first
    Range stack() const;
    bool has_overflowed(std::uint64_t faulting_address) const;

    OwnValues values;

   private:
    friend class Scheduler;

    enum class Phase : std::uint8_t { computing, stepping, calling };
    using Alarms = std::multimap<sim::Time, Thread*>;

    sim::Time clock_ = 0;
    Phase phase_ = Phase::computing;
    Waking waking_ = Waking::woken;
    bool is_parked_ = false;
    bool has_just_spun_ = false;
    int spins_ = 0;  // in a row
    int number_ = 0;
    int id_ = 0;
    std::size_t spin_state_ = 0;
    sim::Time polling_since_ = sim::never;
    void* context_ = nullptr;
    Body body_ = nullptr;  // null once it has ended
    void* argument_ = nullptr;
    std::optional<std::multimap<const void*, Thread*>::iterator> place_;
    std::optional<Alarms::iterator> deadline_;
    std::optional<Alarms::iterator> next_look_;
    std::size_t stack_size_ = 0;
    std::unique_ptr<ThreadStack> stack_;  // only between a start and the end
    std::optional<ThreadLocals> locals_;
  };

  // Null unless a rank is running that has asked for threads.
  static Scheduler* of_running_rank() { return world_of_running_rank ? running_ : nullptr; }
  static void set_running(Scheduler* scheduler) { running_ = scheduler; }

  Thread& current() const { return static_cast<Thread&>(*self_); }
  bool is_first() const { return self_ == &first_; }
  int most_threads() const { return most_alive_; }
  bool has_parked_threads() const { return parked_ > 0; }

  // Whether no other thread will do anything unless the running one wakes it.
  bool is_alone() const {
    return ready_.empty() && parked_ == 0 && deadlines_.empty() && looks_.empty();
  }
  bool has_only_pollers() const { return ready_.empty() && parked_ == 0 && deadlines_.empty(); }

  void begin_step(const void* site) final;
  void end_step() final;
  sim::Time clock() final;
  void spend(sim::Time time) final;
  std::unique_ptr<Handle> new_thread(std::size_t stack_size) final;
  void start(Handle& thread, Body body, void* argument, sim::Time delay) final;
  void wait_on(const void* place) final { wait_on(place, sim::never, Polling::no); }
  int wake(const void* place, int most, sim::Time delay) final;
  void spin() final;

  // Within a step, like the above.
  Waking wait_on(const void* place, sim::Time deadline, Polling polling);
  int waiters_on(const void* place) const { return static_cast<int>(waiters_.count(place)); }
  void interrupt(Thread& thread);

  // Waits on `place` between attempts. False if none has succeeded by the deadline.
  bool await(const void* place, sim::Time deadline, Polling polling, auto attempt) {
    while (!attempt()) {
      if (wait_on(place, deadline, polling) == Waking::at_deadline) return attempt();
    }
    return true;
  }

  // For a timer's signal. A burst lasts from one step or call to the next, and `state` is a
  // digest that stays the same throughout a spin.
  bool may_preempt() const { return current().phase_ == Thread::Phase::computing && !is_alone(); }
  std::uint64_t burst_number() const { return bursts_; }
  void preempt(double seconds_in_burst);
  void preempt_spinning(double seconds_spun, std::size_t state);

  // The rank has been away, and so much of its burst has passed in the simulation already.
  void put_back(sim::Time time) { first_.clock_ += time; }

  // The rank ends, in whichever thread.
  void finish() const;

 protected:
  // In the rank's first thread. Without `measures`, no time passes while a thread computes.
  Scheduler(const Setup& setup, sim::Time now, bool measures);

  // Around a call into the simulation, such as one of MPI. Further calls of the first do nothing.
  void begin_call(const void* site, bool keeps_order);
  void end_call();
  bool is_calling() const { return current().phase_ == Thread::Phase::calling; }
  bool is_parked() const { return current().is_parked_; }
  bool is_only_caller() const { return callers_ == 1 && is_alone(); }

  // How far the running thread is ahead of the simulation, and that it has been charged for that.
  sim::Time lead() { return current().clock_ - now(); }
  void drop_lead() { current().clock_ = now(); }

  // Within a call: lets the others run until `await_turn` gives this thread.
  void park();

  // The rank's time in the simulation.
  virtual sim::Time now() = 0;

  // Around a burst, whose simulated length the second gives. The real time spun is left out.
  virtual void start_meter() = 0;
  virtual sim::Time stop_meter(const void* site, double seconds_spun) = 0;

  // In the first thread. Lets other ranks run, until `due` at the latest. Gives a parked thread
  // that may go on, or null.
  virtual Thread* await_turn(sim::Time due) = 0;

  // Returns when the running thread is chosen again.
  virtual void give_way();

  [[noreturn]] virtual void fail(std::string_view reason) = 0;

 private:
  // The clock, a number that keeps ties in order, and the thread.
  using Entry = std::tuple<sim::Time, std::uint64_t, Thread*>;

  static sim::Time earliest(const Thread::Alarms& alarms) {
    return alarms.empty() ? sim::never : alarms.begin()->first;
  }

  sim::Time stop_clock(double seconds_spun = 0);
  void note_activity(sim::Time burst);
  void keep_order();
  void nap();
  void stall(sim::Time longest);
  bool may_run_ahead_to(sim::Time time) const {
    return parked_ == 0 && time <= earliest(deadlines_);
  }
  void make_ready(Thread& thread) { ready_.emplace(thread.clock_, entries_++, &thread); }
  void end_wait(Thread& thread, sim::Time time, Waking waking);
  Thread& choose();
  void run(Thread& thread);
  void prepare(Thread& thread);

  static inline Scheduler* running_ = nullptr;

  bool measures_;
  Thread first_;
  std::uint64_t first_pointer_ = thread_pointer();
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready_;
  std::multimap<const void*, Thread*> waiters_;
  Thread::Alarms deadlines_;
  Thread::Alarms looks_;            // of those that poll; they come only when no thread is ready
  std::vector<sim::Time> free_at_;  // by core; kept only while there are more threads
  const void* site_ = nullptr;
  std::uint64_t entries_ = 0;
  std::uint64_t bursts_ = 0;
  int steps_in_turn_ = 0;
  int made_ = 0;
  int alive_ = 1;
  int most_alive_ = 1;
  int parked_ = 0;
  int callers_ = 0;
  char activity_ = 0;  // the place of those that spin
  char news_ = 0;      // the place of those that stall
};

}  // namespace tutti::os
