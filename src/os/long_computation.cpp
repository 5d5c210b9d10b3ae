#include "os/long_computation.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <utility>

#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"
#include "os/interruption.hpp"
#include "os/memory.hpp"
#include "os/threads/preemption.hpp"
#include "os/world.hpp"

namespace tutti::os {
namespace {

struct Interrupter {
  std::function<void()> each_second;
  std::function<std::optional<std::uint64_t>()> turn;
  std::optional<std::uint64_t> last_turn;
  std::optional<InterruptionTimer> soon;  // for another try, if the rank was in the C library
};

Interrupter* interrupter = nullptr;

bool has_kept_its_turn() {
  const std::optional<std::uint64_t> turn = interrupter->turn();
  return std::exchange(interrupter->last_turn, turn) == turn && turn;
}

// Returning from the handler gives this thread the mask and the signal stack in the context.
void adopt(ucontext_t& context) {
  pthread_sigmask(SIG_SETMASK, nullptr, &context.uc_sigmask);
  sigaltstack(nullptr, &context.uc_stack);
}

// It runs on the rank's own stack, so other ranks may run before it returns, and it may return on
// another worker.
void pass_computation(ucontext_t& context) {
  std::uint64_t* const call = std::exchange(tutti_whereabouts.latest_call, nullptr);
  world_of_running_rank->sleep(0);
  Away* const away = Process::of_run()->fibers().away();
  if (away != nullptr && away->may_go_from_signal()) away->listener().sets_out();
  tutti_whereabouts.latest_call = call;
  tutti_whereabouts.has_been_interrupted = is_away();
  adopt(context);
}

void interrupt(ucontext_t& context) {
  const std::byte* const place = at_address(context.uc_mcontext.gregs[REG_RIP]);
  if (Process::of_running_rank()->executable().holds(place)) return pass_computation(context);
  interrupter->soon->once(1'000'000);
}

// All of its own code is in copies.
void interrupt_away(ucontext_t& context) {
  const std::uint64_t place = context.uc_mcontext.gregs[REG_RIP];
  if (!std::exchange(tutti_whereabouts.has_been_interrupted, true)) return;
  if (original_address(place) == place) return;
  come_home();
  interrupter->each_second();
  pass_computation(context);
}

void on_interruption(int /*signal*/, siginfo_t* details, void* context) {
  if (details->si_code != SI_TIMER || tutti_whereabouts.is_helper) return;
  const int error = errno;
  auto& interrupted = *static_cast<ucontext_t*>(context);
  const auto purpose = static_cast<Interruption>(details->si_value.sival_int);
  if (is_away()) {
    if (purpose == Interruption::second) interrupt_away(interrupted);
  } else if (purpose == Interruption::thread) {
    look_at_thread(interrupted);
  } else if (world_of_running_rank != nullptr) {
    if (purpose == Interruption::second) interrupter->each_second();
    if (interrupter->turn && has_kept_its_turn()) interrupt(interrupted);
  }
  errno = error;
}

}  // namespace

void interrupt_long_computation(std::function<void()> each_second,
                                std::function<std::optional<std::uint64_t>()> turn) {
  interrupter = new Interrupter{.each_second = std::move(each_second), .turn = std::move(turn)};
  if (interrupter->turn) interrupter->soon.emplace(Interruption::retry, CLOCK_THREAD_CPUTIME_ID);

  struct sigaction action {};
  action.sa_sigaction = on_interruption;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;
  sigaction(interruption_signal, &action, nullptr);

  InterruptionTimer(Interruption::second, CLOCK_THREAD_CPUTIME_ID).repeat(1'000'000'000);
}

}  // namespace tutti::os
