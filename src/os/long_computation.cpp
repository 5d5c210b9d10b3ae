#include "os/long_computation.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <utility>

#include "os/fibers/process.hpp"
#include "os/memory.hpp"
#include "os/world.hpp"

namespace tutti::os {
namespace {

// Programs hardly use it, and it does no harm to one that resets its handlers.
constexpr int interruption = SIGURG;

struct Interrupter {
  std::function<void()> each_second;
  std::function<std::optional<std::uint64_t>()> turn;
  std::optional<std::uint64_t> last_turn;
  std::optional<timer_t> soon;  // for another try, if the rank was in the C library
};

Interrupter* interrupter = nullptr;

std::optional<timer_t> new_timer(bool counts_seconds) {
  sigevent event{.sigev_value = {.sival_int = counts_seconds ? 1 : 0},
                 .sigev_signo = interruption,
                 .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  timer_t timer{};
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return std::nullopt;
  return timer;
}

void set_timer(std::optional<timer_t> timer, const itimerspec& times) {
  if (timer) timer_settime(*timer, 0, &times, nullptr);
}

bool has_kept_its_turn() {
  const std::optional<std::uint64_t> turn = interrupter->turn();
  return std::exchange(interrupter->last_turn, turn) == turn && turn;
}

// It runs on the rank's own stack, so other ranks may run before it returns.
void interrupt(const ucontext_t& context) {
  const std::byte* const place = at_address(context.uc_mcontext.gregs[REG_RIP]);
  if (Process::of_running_rank()->executable().holds(place)) return world_of_running_rank->sleep(0);
  set_timer(interrupter->soon, {.it_value = {.tv_nsec = 1'000'000}});
}

void on_interruption(int /*signal*/, siginfo_t* details, void* context) {
  if (world_of_running_rank == nullptr || details->si_code != SI_TIMER) return;
  const int error = errno;
  const bool counts_second = details->si_value.sival_int != 0;
  if (counts_second) interrupter->each_second();
  if (interrupter->turn && has_kept_its_turn()) interrupt(*static_cast<ucontext_t*>(context));
  errno = error;
}

}  // namespace

void interrupt_long_computation(std::function<void()> each_second,
                                std::function<std::optional<std::uint64_t>()> turn) {
  interrupter = new Interrupter{.each_second = std::move(each_second), .turn = std::move(turn)};
  if (interrupter->turn) interrupter->soon = new_timer(false);

  struct sigaction action {};
  action.sa_sigaction = on_interruption;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;
  sigaction(interruption, &action, nullptr);

  set_timer(new_timer(true), {.it_interval = {.tv_sec = 1}, .it_value = {.tv_sec = 1}});
}

}  // namespace tutti::os
