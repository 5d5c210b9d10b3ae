#include "os/processes/threads.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "os/real.hpp"

namespace tutti::os {
namespace {

Threads* threads_of_process = nullptr;

// Too short to hand work to another thread and have it back, in seconds. Reading a CPU clock takes
// about as long, and would be charged to the program.
constexpr double brief_burst = 2e-6;

sim::Time cpu_time_of(pthread_t thread) {
  clockid_t clock = 0;
  timespec used{};
  if (pthread_getcpuclockid(thread, &clock) == 0) TUTTI_REAL(clock_gettime)(clock, &used);
  return used.tv_sec * sim::second + used.tv_nsec * sim::nanosecond;
}

}  // namespace

// It outlives the process's destructors, as threads may. The child of a fork starts afresh.
Threads& Threads::of_process() {
  [[maybe_unused]] static const int once = [] {
    const auto renew = [] { threads_of_process = new Threads; };
    renew();
    return pthread_atfork(nullptr, nullptr, renew);
  }();
  return *threads_of_process;
}

Threads::Threads() {
  threads_.push_back({.id = pthread_self(), .task = gettid()});
}

Threads::Thread* Threads::caller() {
  const auto found = std::ranges::find_if(
      threads_, [self = pthread_self()](auto& each) { return each.id == self && !each.ended; });
  return found == threads_.end() ? nullptr : &*found;
}

int Threads::create(pthread_t* id, const pthread_attr_t* attributes, void* (*body)(void*),
                    void* argument) {
  std::list<Thread> made;
  made.push_back({.body = body, .argument = argument});
  Thread& thread = made.front();
  {
    const std::lock_guard lock(mutex_);
    if (alone()) leave_solitude();
    if (Thread* const parent = caller()) {
      update(*parent);
      thread.chain = parent->chain;
    }
    threads_.splice(threads_.end(), made);
    most_at_once_ =
        std::max<int>(most_at_once_, std::ranges::count(threads_, false, &Thread::ended));
  }
  const int error = TUTTI_REAL(pthread_create)(id, attributes, run, &thread);
  if (error == 0) return 0;
  const std::lock_guard lock(mutex_);
  thread.ended = true;
  return error;
}

void Threads::leave_solitude() {
  Thread& main = threads_.front();
  if (stopwatch_ && main.computing) total_ = main.chain += stopwatch_->stop();
  main.cpu = cpu_time_of(main.id);
  alone_ = false;
}

void* Threads::run(void* thread) {
  // A destructor sees pthread_exit and cancellation too.
  struct Life {
    Threads& all;
    Thread& own;

    ~Life() {
      const std::lock_guard lock(all.mutex_);
      all.update(own);
      own.ended = true;
      all.stirred_ = true;
      if (!all.stopwatch_) all.threads_.remove_if([](const Thread& each) { return each.ended; });
    }
  };
  const Life life{of_process(), *static_cast<Thread*>(thread)};
  {
    const std::lock_guard lock(life.all.mutex_);
    life.own.id = pthread_self();
    life.own.task = gettid();
  }
  return life.own.body(life.own.argument);
}

void Threads::joined(pthread_t id) {
  const std::lock_guard lock(mutex_);
  Thread* const self = caller();
  if (self == nullptr || alone()) return;
  update(*self);
  threads_.remove_if([&](const Thread& each) {
    if (!each.ended || each.id != id) return false;
    self->chain = std::max(self->chain, each.chain);
    return true;
  });
}

void Threads::count(Thread& thread, sim::Time computation) {
  thread.chain += computation;
  total_ += computation;
}

// Returns how far its clock has moved.
sim::Time Threads::update(Thread& thread) {
  if (thread.ended || thread.task == 0) return 0;
  const sim::Time cpu = std::max(thread.cpu, cpu_time_of(thread.id));
  const sim::Time used = cpu - std::exchange(thread.cpu, cpu);
  if (thread.computing) count(thread, used);
  return used;
}

void Threads::update_all() {
  for (Thread& thread : threads_)
    update(thread);
}

void Threads::read_clocks() {
  const std::lock_guard lock(mutex_);
  if (!alone()) return update_all();
  Thread& main = threads_.front();
  if (main.computing) total_ = main.chain += stopwatch_->lap(cpu_time_of(main.id));
}

void Threads::begin_measuring() {
  const Stopwatch calibrated;
  {
    const std::lock_guard lock(mutex_);
    stopwatch_ = calibrated;
    update_all();
    if (Thread* const self = caller()) self->computing = false;
  }
  restart();
}

void Threads::start_computing() {
  if (alone()) {
    threads_.front().computing = true;
    return stopwatch_->start();
  }
  const std::lock_guard lock(mutex_);
  if (Thread* const self = caller()) {
    update(*self);
    self->computing = true;
    self->resumed = real_seconds();
  }
}

void Threads::stop_computing() {
  if (alone()) {
    Thread& main = threads_.front();
    if (std::exchange(main.computing, false)) total_ = main.chain += stopwatch_->stop();
    return;
  }
  const double now = real_seconds();
  const std::lock_guard lock(mutex_);
  Thread* const self = caller();
  if (self == nullptr || !self->computing) return;
  if (const double burst = now - self->resumed; burst < brief_burst) {
    count(*self, sim::from_seconds(burst));
    self->computing = false;
    return;
  }
  update(*self);  // first, or it would be charged for reading the others' clocks
  self->computing = false;
  update_all();
}

sim::Time Threads::elapsed(int cores) {
  if (alone()) return threads_.front().chain;
  const std::lock_guard lock(mutex_);
  sim::Time longest = 0;
  for (const Thread& thread : threads_)
    longest = std::max(longest, thread.chain);
  return std::max(longest, total_ / cores);
}

void Threads::restart() {
  const std::lock_guard lock(mutex_);
  threads_.remove_if([](const Thread& each) { return each.ended; });
  for (Thread& thread : threads_)
    thread.chain = 0;
  total_ = 0;
  if (threads_.size() == 1 && !threads_.front().computing) alone_ = true;
}

// One thread may wake another and fall asleep during the look, but then its clock has moved.
Threads::Activity Threads::look_at_others() {
  const std::lock_guard lock(mutex_);
  const auto is_other = [self = pthread_self()](auto& each) {
    return !each.ended && each.id != self;
  };
  Activity activity;
  for (Thread& thread : threads_) {
    if (!is_other(thread) || activity.pause == Pause::none) continue;
    activity.pause =
        std::max(activity.pause, thread.task == 0 ? Pause::none : thread.state.pause(thread.task));
  }
  for (Thread& thread : threads_) {
    if (!is_other(thread)) continue;
    // The stopwatch does the counting for a thread that is alone.
    const sim::Time counted = alone() ? 0 : update(thread);
    const sim::Time cpu = alone() ? cpu_time_of(thread.id) : thread.cpu;
    activity.work += alone() ? cpu - thread.seen : counted;
    if (std::exchange(thread.seen, cpu) != cpu) stirred_ = true;
  }
  return activity;
}

Pause Threads::wait_until_quiet(sim::Time patience) {
  constexpr long longest_moment = 320'000;
  timespec moment{0, 10'000};
  sim::Time worked = 0;
  Activity others = look_at_others();
  while (others.pause == Pause::none || others.work > 0) {
    if (worked > patience || (alone() && others.pause == Pause::none)) return Pause::none;
    // One that keeps waking and falling asleep may be after the lock that each look takes.
    if (others.pause == Pause::none || worked > 0) TUTTI_REAL(nanosleep)(&moment, nullptr);
    others = look_at_others();
    worked += others.work;
    moment.tv_nsec = std::min(2 * moment.tv_nsec, longest_moment);
  }
  return others.pause;
}

}  // namespace tutti::os
