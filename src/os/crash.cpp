#include "os/crash.hpp"

#include <ucontext.h>

#include <array>
#include <csignal>
#include <utility>

#include "os/memory.hpp"

namespace tutti::os {
namespace {

constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
constexpr std::size_t signal_stack_size = 1 << 20;  // libdw needs much of it

// After a call through a bad pointer, a backtrace can start only from the caller.
void undo_wild_call(greg_t* registers) {
  registers[REG_RIP] = *reinterpret_cast<const greg_t*>(registers[REG_RSP]) - 1;
  registers[REG_RSP] += sizeof(greg_t);
}

}  // namespace

CrashHandler::CrashHandler(std::function<void(const Crash&)> report)
    : report_(std::move(report)),
      stack_(std::make_unique_for_overwrite<std::byte[]>(signal_stack_size)) {
  installed_ = this;
  const stack_t stack{.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = signal_stack_size};
  sigaltstack(&stack, nullptr);

  struct sigaction action {};
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  action.sa_sigaction = [](int signal, siginfo_t* details, void* interrupted) {
    auto& registers = static_cast<ucontext_t*>(interrupted)->uc_mcontext.gregs;
    const bool is_wild_call = signal == SIGSEGV && details->si_code != SI_KERNEL &&
                              registers[REG_RIP] == reinterpret_cast<greg_t>(details->si_addr);
    if (is_wild_call) undo_wild_call(registers);
    constexpr greg_t write_bit = 2;  // of a page fault's code
    installed_->report_({signal, address_of(details->si_addr),
                         static_cast<std::uint64_t>(registers[REG_RSP]),
                         (registers[REG_ERR] & write_bit) != 0, has_hit_address_space_limit()});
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
