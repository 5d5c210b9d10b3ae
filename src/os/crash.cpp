#include "os/crash.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>
#include <utility>

#include "os/memory.hpp"
#include "os/workers/whereabouts.hpp"

namespace tutti::os {
namespace {

constexpr std::size_t signal_stack_size = 1 << 20;  // libdw needs much of it

// After a call through a bad pointer, a backtrace can start only from the caller.
void undo_wild_call(greg_t* registers) {
  registers[REG_RIP] = *reinterpret_cast<const greg_t*>(registers[REG_RSP]) - 1;
  registers[REG_RSP] += sizeof(greg_t);
}

void mask_fatal_signals(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : fatal_signals)
    sigaddset(&signals, signal);
  pthread_sigmask(how, &signals, nullptr);
}

}  // namespace

void CrashHandler::give_thread_a_stack() {
  void* const pages = mmap(nullptr, signal_stack_size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  const stack_t stack{.ss_sp = pages, .ss_flags = 0, .ss_size = signal_stack_size};
  if (pages != MAP_FAILED) sigaltstack(&stack, nullptr);
  mask_fatal_signals(SIG_UNBLOCK);
}

// It stays in place for the first crash, since ranks on several workers may crash together.
CrashHandler::CrashHandler(std::function<void(const Crash&)> report) : report_(std::move(report)) {
  installed_ = this;
  give_thread_a_stack();

  struct sigaction action {};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  action.sa_sigaction = [](int signal, siginfo_t* details, void* interrupted) {
    come_home();
    mask_fatal_signals(SIG_BLOCK);
    auto& registers = static_cast<ucontext_t*>(interrupted)->uc_mcontext.gregs;
    const bool is_wild_call = signal == SIGSEGV && details->si_code != SI_KERNEL &&
                              registers[REG_RIP] == reinterpret_cast<greg_t>(details->si_addr);
    if (is_wild_call) undo_wild_call(registers);
    constexpr greg_t write_bit = 2;  // of a page fault's code
    installed_->report_({signal, address_of(details->si_addr),
                         static_cast<std::uint64_t>(registers[REG_RSP]),
                         (registers[REG_ERR] & write_bit) != 0, has_hit_address_space_limit()});
    std::signal(signal, SIG_DFL);
    mask_fatal_signals(SIG_UNBLOCK);
    std::raise(signal);
  };
  for (const int signal : fatal_signals)
    sigaction(signal, &action, nullptr);
}

bool CrashHandler::is_needed() {
  struct sigaction action {};
  sigaction(SIGSEGV, nullptr, &action);
  return action.sa_handler == SIG_DFL;
}

CrashHandler::~CrashHandler() {
  for (const int signal : fatal_signals)
    std::signal(signal, SIG_DFL);
  const stack_t none{.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
}

}  // namespace tutti::os
