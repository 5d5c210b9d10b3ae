#include "os/long_computation.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <utility>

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

// It runs on the rank's own stack, so other ranks may run before it returns.
void interrupt(const ucontext_t& context) {
  const std::byte* const place = at_address(context.uc_mcontext.gregs[REG_RIP]);
  if (Process::of_running_rank()->executable().holds(place)) return world_of_running_rank->sleep(0);
  interrupter->soon->once(1'000'000);
}

void on_interruption(int /*signal*/, siginfo_t* details, void* context) {
  if (details->si_code != SI_TIMER) return;
  const int error = errno;
  const auto& interrupted = *static_cast<ucontext_t*>(context);
  const auto purpose = static_cast<Interruption>(details->si_value.sival_int);
  if (purpose == Interruption::thread) {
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
