#include "os/measuring/step_counter.hpp"

#include <ucontext.h>

#include <atomic>
#include <csignal>

#include "os/debugger.hpp"
#include "os/memory.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

constexpr greg_t trap_flag = 0x100;

std::atomic<bool> is_counting_steps = false;
std::atomic<int> steps_left = 0;
struct sigaction programs_trap_action;
sigset_t mask_before_counting;

void swap_trap_action(const struct sigaction& action, struct sigaction* old) {
  TUTTI_REAL(sigaction)(SIGTRAP, &action, old);
}

// Only the handler ends the counting, since another thread may be the one that asks for that.
void on_step(int /*signal*/, siginfo_t* /*details*/, void* context) {
  ucontext_t& interrupted = *static_cast<ucontext_t*>(context);
  greg_t* const registers = interrupted.uc_mcontext.gregs;
  const std::byte* const next = at_address(registers[REG_RIP]);
  const bool is_system_call = next[0] == std::byte{0x0f} && next[1] == std::byte{0x05};
  if (--steps_left > 0 && !is_system_call) return;
  steps_left = 0;
  registers[REG_EFL] &= ~trap_flag;
  interrupted.uc_sigmask.__val[0] = mask_before_counting.__val[0];
  swap_trap_action(programs_trap_action, nullptr);
  is_counting_steps = false;
}

}  // namespace

bool begin_counting_steps(int most) {
  if (is_debugged() || is_counting_steps.exchange(true)) return false;
  struct sigaction action {};
  action.sa_sigaction = on_step;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  swap_trap_action(action, &programs_trap_action);
  sigset_t trap;
  sigemptyset(&trap);
  sigaddset(&trap, SIGTRAP);
  TUTTI_REAL(pthread_sigmask)(SIG_UNBLOCK, &trap, &mask_before_counting);
  steps_left = most;
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | trap_flag);
  return true;
}

bool end_counting_steps() {
  return steps_left.exchange(0) > 0;
}

}  // namespace tutti::os
