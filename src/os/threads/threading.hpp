#pragma once

#include <cstddef>
#include <limits>
#include <memory>

#include "base/time.hpp"

namespace tutti::os {

// The simulated threads of one rank, as a runtime such as OpenMP's uses them.
//
// One thread runs at a time, and each has a clock of its own. Whatever a thread does to another, it
// does within a step. Steps happen in the order of the clocks, and so in the order of the node.
class Threading {
 public:
  // What the node and the run's options give the rank.
  struct Setup {
    int cores = 1;
    int default_team = 1;
    std::size_t stack_size = 0;
    sim::Time line_transfer = 0;  // for a cache line to move from one core to another
    sim::Time wake_up = 0;        // for Linux to get a sleeping thread to run
    sim::Time creation = 0;       // for it to make a thread
  };

  class Handle {
   public:
    virtual ~Handle() = default;

    std::shared_ptr<void> attachment;  // the runtime's own
  };

  // It is called within a step, and returns within one.
  using Body = void (*)(void*);

  static constexpr int everyone = std::numeric_limits<int>::max();

  virtual ~Threading() = default;

  const Setup& setup() const { return setup_; }
  Handle& self() const { return *self_; }
  std::shared_ptr<void>& attachment() { return attachment_; }  // the runtime's own, for the rank

  // `site` is where the program has called. Steps do not nest.
  virtual void begin_step(const void* site) = 0;
  virtual void end_step() = 0;

  // The rest is for use within a step.

  virtual sim::Time clock() = 0;
  virtual void spend(sim::Time time) = 0;

  // A thread keeps its thread-local variables from one start to the next.
  virtual std::unique_ptr<Handle> new_thread(std::size_t stack_size) = 0;
  virtual void start(Handle& thread, Body body, void* argument, sim::Time delay) = 0;

  // As with a futex, a thread may wake without cause. Waiters are woken in their order.
  virtual void wait_on(const void* place) = 0;
  virtual int wake(const void* place, int most, sim::Time delay) = 0;

  // The thread has looked in vain for something that another is to do, and may look again.
  virtual void spin() = 0;

 protected:
  explicit Threading(const Setup& setup) : setup_(setup) {}

  Handle* self_ = nullptr;

 private:
  Setup setup_;
  std::shared_ptr<void> attachment_;
};

// Lasts as long as a step.
class Step {
 public:
  Step(Threading& threading, const void* site) : threading_(threading) {
    threading.begin_step(site);
  }
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() { threading_.end_step(); }

 private:
  Threading& threading_;
};

}  // namespace tutti::os

// Those of the running rank. OpenMP's library finds them in MPI's by this name.
extern "C" [[gnu::visibility("default")]] tutti::os::Threading* tutti_threading();
