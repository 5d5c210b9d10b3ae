#include "os/threads/scheduler.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/code/copies.hpp"
#include "base/input_error.hpp"
#include "os/fibers/switch.hpp"
#include "os/threads/preemption.hpp"
#include "os/workers/whereabouts.hpp"

namespace tutti::os {
namespace {

// Tutti's own frames and those of signals lie on a thread's stack too.
constexpr std::size_t room_for_own_frames = 1 << 20;

// So many looks in vain, with next to nothing between them, are a spin.
constexpr int looks_in_a_spin = 64;
constexpr sim::Time longest_gap_in_spin = sim::microsecond;
constexpr sim::Time cost_of_a_look = 50 * sim::nanosecond;
constexpr sim::Time longest_steady_pause = 1000 * sim::microsecond;

// When computation takes no time, a thread that goes on for so long may be waiting for time to
// pass.
constexpr int steps_before_stall = 100'000;
constexpr sim::Time stall_after_steps = 1000 * sim::microsecond;
constexpr double seconds_before_stall = 1;
constexpr sim::Time stall_after_burst = 20'000 * sim::microsecond;

int new_thread_id() {
  constexpr int least = 1 << 24;
  static unsigned made = 0;
  return least + static_cast<int>(made++ % (least * 31));
}

// The C++ library otherwise counts references and guards statics without regard to other threads.
void announce_threads() {
  const std::uint64_t flag = address_of(dlsym(RTLD_DEFAULT, "__libc_single_threaded"));
  if (flag != 0) *at_address(flag) = *at_address(address_in_running_copy(flag)) = std::byte{0};
}

}  // namespace

Scheduler::Thread::Thread(std::size_t stack_size, int number)
    : number_(number),
      id_(new_thread_id()),
      stack_size_(stack_size + room_for_own_frames),
      locals_(std::in_place) {}

// A message may still arrive in the frames of a call, so that stack must serve nobody else.
Scheduler::Thread::~Thread() {
  if (is_parked_) std::ignore = stack_.release();
}

std::uint64_t Scheduler::Thread::pointer() const {
  const std::uint64_t own = thread_pointer();
  locals_->enter();
  const std::uint64_t pointer = thread_pointer();
  set_thread_pointer(own);
  return pointer;
}

Range Scheduler::Thread::stack() const {
  return stack_ ? Range{address_of(stack_->top()) - stack_size_, stack_size_} : Range{};
}

// Nothing is mapped for some tens of megabytes below a stack.
bool Scheduler::Thread::has_overflowed(std::uint64_t faulting_address) const {
  constexpr std::uint64_t unmapped = 32 << 20;
  return stack_ && Range{stack().begin - unmapped, unmapped}.holds(faulting_address);
}

Scheduler::Scheduler(const Setup& setup, sim::Time now, bool measures)
    : Threading(setup), measures_(measures) {
  self_ = &first_;
  first_.clock_ = now;
}

// A thread that is alone keeps its meter running, unless the step turns out to need its clock.
void Scheduler::begin_step(const void* site) {
  site_ = site;
  Thread& self = current();
  if (!self.has_just_spun_) self.polling_since_ = sim::never;
  if (self.phase_ == Thread::Phase::calling || is_alone()) return;
  const sim::Time burst = stop_clock();
  keep_order();
  note_activity(burst);
  if (burst == 0 && ++steps_in_turn_ % steps_before_stall == 0) stall(stall_after_steps);
}

void Scheduler::end_step() {
  Thread& self = current();
  if (self.phase_ != Thread::Phase::stepping) return;
  self.phase_ = Thread::Phase::computing;
  start_meter();
}

// Charges the running thread for its burst, and gives its length. A step that does not come here
// may be taken while the rank is away.
sim::Time Scheduler::stop_clock(double seconds_spun) {
  come_home();
  Thread& self = current();
  if (self.phase_ != Thread::Phase::computing) return 0;
  self.phase_ = Thread::Phase::stepping;
  ++bursts_;
  const sim::Time burst = stop_meter(site_, seconds_spun);
  if (alive_ <= setup().cores) {
    self.clock_ += burst;
  } else if (burst > 0) {
    free_at_.resize(setup().cores);
    sim::Time& core = *std::ranges::min_element(free_at_);
    self.clock_ = core = std::max(self.clock_, core) + burst;
  }
  return burst;
}

// Those that spin look again once another thread has done anything else.
void Scheduler::note_activity(sim::Time burst) {
  Thread& self = current();
  if (!std::exchange(self.has_just_spun_, false) || burst > longest_gap_in_spin) {
    self.spins_ = 0;
    self.polling_since_ = sim::never;
  }
  if (self.spins_ < looks_in_a_spin && !looks_.empty())
    wake(&activity_, everyone, setup().line_transfer);
}

// Threads whose clocks agree take turns.
void Scheduler::keep_order() {
  Thread& self = current();
  const bool is_next = ready_.empty() || self.clock_ < std::get<sim::Time>(ready_.top());
  if (is_next && (may_run_ahead_to(self.clock_) || self.clock_ <= now())) return;
  make_ready(self);
  give_way();
}

sim::Time Scheduler::clock() {
  stop_clock();
  Thread& self = current();
  if (self.phase_ == Thread::Phase::calling) self.clock_ = std::max(self.clock_, now());
  return self.clock_;
}

void Scheduler::spend(sim::Time time) {
  if (time > 0) current().clock_ = clock() + time;
}

std::unique_ptr<Threading::Handle> Scheduler::new_thread(std::size_t stack_size) {
  spend(setup().creation);
  if (made_ == 0) {
    announce_threads();
    start_preempting();
  }
  return std::make_unique<Thread>(stack_size, ++made_);
}

void Scheduler::start(Handle& handle, Body body, void* argument, sim::Time delay) {
  auto& thread = static_cast<Thread&>(handle);
  thread.clock_ = clock() + delay;
  thread.phase_ = Thread::Phase::stepping;
  thread.body_ = body;
  thread.argument_ = argument;
  most_alive_ = std::max(most_alive_, ++alive_);
  make_ready(thread);
}

Scheduler::Waking Scheduler::wait_on(const void* place, sim::Time deadline, Polling polling) {
  Thread& self = current();
  if (deadline <= clock()) return Waking::at_deadline;
  self.place_ = waiters_.emplace(place, &self);
  if (deadline <= sim::horizon) self.deadline_ = deadlines_.emplace(deadline, &self);
  if (polling != Polling::no) {
    self.polling_since_ = std::min(self.polling_since_, self.clock_);
    sim::Time pause = std::max((self.clock_ - self.polling_since_) / 64, sim::microsecond);
    if (polling == Polling::steadily) pause = std::min(pause, longest_steady_pause);
    self.next_look_ = looks_.emplace(self.clock_ + pause, &self);
  }
  give_way();
  return self.waking_;
}

int Scheduler::wake(const void* place, int most, sim::Time delay) {
  int woken = 0;
  for (auto next = waiters_.lower_bound(place);
       woken < most && next != waiters_.end() && next->first == place; ++woken)
    end_wait(*(next++)->second, clock() + delay, Waking::woken);
  return woken;
}

void Scheduler::interrupt(Thread& thread) {
  if (thread.place_) end_wait(thread, clock() + setup().wake_up, Waking::to_look);
}

// Steps come in order, so the wait has begun no later than `time`.
void Scheduler::end_wait(Thread& thread, sim::Time time, Waking waking) {
  waiters_.erase(*std::exchange(thread.place_, std::nullopt));
  if (thread.deadline_) deadlines_.erase(*std::exchange(thread.deadline_, std::nullopt));
  if (thread.next_look_) looks_.erase(*std::exchange(thread.next_look_, std::nullopt));
  thread.clock_ = time;
  thread.waking_ = waking;
  make_ready(thread);
}

void Scheduler::spin() {
  Thread& self = current();
  if (is_alone()) return;
  if (self.spins_ >= looks_in_a_spin) return nap();
  ++self.spins_;
  self.has_just_spun_ = true;
  spend(cost_of_a_look);
}

void Scheduler::nap() {
  current().has_just_spun_ = true;
  wait_on(&activity_, sim::never, Polling::steadily);
}

void Scheduler::stall(sim::Time longest) {
  if (parked_ > 0 || !deadlines_.empty() || !looks_.empty())
    wait_on(&news_, clock() + longest, Polling::no);
}

void Scheduler::preempt(double seconds_in_burst) {
  if (!measures_ && seconds_in_burst < seconds_before_stall) return;
  const sim::Time earlier = current().clock_;
  const Step step(*this, nullptr);
  if (current().clock_ == earlier && ready_.empty()) stall(stall_after_burst);
}

// A thread that has worked before it spun looks once more, when the others have caught up.
void Scheduler::preempt_spinning(double seconds_spun, std::size_t state) {
  Thread& self = current();
  site_ = nullptr;
  if (std::exchange(self.spin_state_, state) == state && self.has_just_spun_) {
    stop_clock(sim::to_seconds(sim::horizon));
    nap();
  } else {
    stop_clock(seconds_spun);
    keep_order();
    self.has_just_spun_ = false;
    note_activity(0);
    self.has_just_spun_ = true;
  }
  end_step();
}

// While another thread is parked, the simulation itself keeps the order.
void Scheduler::begin_call(const void* site, bool keeps_order) {
  Thread& self = current();
  if (self.phase_ == Thread::Phase::calling) return;
  site_ = site;
  const sim::Time burst = stop_clock();
  if (keeps_order && !ready_.empty() && may_run_ahead_to(self.clock_)) keep_order();
  note_activity(burst);
  self.phase_ = Thread::Phase::calling;
  ++callers_;
}

void Scheduler::end_call() {
  Thread& self = current();
  if (self.phase_ != Thread::Phase::calling) return;
  clock();
  self.phase_ = Thread::Phase::computing;
  --callers_;
  // The simulation may have got through the computation sooner than the clocks said.
  for (sim::Time& core : free_at_)
    core = ready_.empty() ? std::min(core, self.clock_) : core;
}

void Scheduler::park() {
  Thread& self = current();
  self.is_parked_ = true;
  ++parked_;
  give_way();
  --parked_;
  self.is_parked_ = false;
  if (!deadlines_.empty()) wake(&news_, everyone, 0);
}

// The first thread runs the others, since only it can hand the process to another rank.
void Scheduler::give_way() {
  if (!is_first()) {
    first_.context_ = switch_to(first_.context_, nullptr).from;
    return;
  }
  for (Thread* next = &choose(); next != &first_; next = &choose())
    run(*next);
}

Scheduler::Thread& Scheduler::choose() {
  while (true) {
    const sim::Time time = now();
    while (earliest(deadlines_) <= time)
      end_wait(*deadlines_.begin()->second, time, Waking::at_deadline);
    while (earliest(looks_) <= time)
      end_wait(*looks_.begin()->second, time, Waking::to_look);

    sim::Time due = std::min(earliest(deadlines_), earliest(looks_));
    if (!ready_.empty()) {
      const auto [clock, entry, thread] = ready_.top();
      if (clock <= time || may_run_ahead_to(clock)) {
        ready_.pop();
        return *thread;
      }
      due = std::min(due, clock);
    }
    steps_in_turn_ = 0;
    if (Thread* const resumed = await_turn(due)) return *resumed;
  }
}

[[gnu::noinline]] void Scheduler::run(Thread& thread) {
  if (!thread.stack_) prepare(thread);
  self_ = &thread;
  thread.locals_->enter();
  thread.context_ = switch_to(thread.context_, this).from;
  set_thread_pointer(first_pointer_);
  self_ = &first_;
  if (thread.body_ != nullptr) return;
  thread.stack_.reset();
  --alive_;
}

void Scheduler::prepare(Thread& thread) {
  const auto entry = [](boost::context::detail::transfer_t from) {
    auto& scheduler = *static_cast<Scheduler*>(from.data);
    Thread& self = scheduler.current();
    scheduler.first_.context_ = from.fctx;
    self.body_(self.argument_);
    scheduler.stop_clock();
    self.body_ = nullptr;
    switch_to(scheduler.first_.context_, nullptr);
    std::abort();
  };
  try {
    thread.stack_ = std::make_unique<ThreadStack>(thread.stack_size_);
  } catch (const InputError& error) {
    fail(error.what());
  }
  // Tops at one offset would all compete for the same lines of the cache.
  const int offset = thread.number_ % 8 * 448;
  thread.context_ = boost::context::detail::make_fcontext(thread.stack_->top() - offset, 0, entry);
}

void Scheduler::finish() const {
  set_thread_pointer(first_pointer_);
}

}  // namespace tutti::os
