#include "os/threads/threading.hpp"

#include <unistd.h>

#include <string>

#include "base/output.hpp"
#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"
#include "os/threads/scheduler.hpp"

namespace tutti::os {
namespace {

// For code that uses OpenMP outside the ranks, such as the child of a fork. No time passes.
class LoneScheduler final : public Scheduler {
 public:
  LoneScheduler() : Scheduler({.stack_size = 8 << 20}, 0, false) {}

 private:
  sim::Time now() override { return 0; }
  void start_meter() override {}
  sim::Time stop_meter(const void* /*site*/, double /*seconds_spun*/) override { return 0; }
  Thread* await_turn(sim::Time /*due*/) override {
    fail("the threads of a rank's child are stuck");
  }

  [[noreturn]] void fail(std::string_view reason) override {
    write_error("tutti: " + std::string(reason) + "\n");
    _exit(2);
  }
};

}  // namespace
}  // namespace tutti::os

tutti::os::Threading* tutti_threading() {
  using namespace tutti::os;
  if (is_away()) {
    if (tutti_whereabouts.threading != nullptr) return tutti_whereabouts.threading;
    come_home();
  }
  if (Scheduler* const scheduler = Scheduler::of_running_rank()) [[likely]]
    return scheduler;
  if (Process* const process = Process::of_running_rank())
    return &process->fibers().listener().start_threads();
  static auto* const lone = new LoneScheduler;
  return lone;
}
