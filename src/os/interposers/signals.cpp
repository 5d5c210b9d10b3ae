// A rank's signal handlers get the signals that it sends to itself. Crashes, and signals from
// outside such as Ctrl-C, concern the whole run and stay with Tutti.

#include <unistd.h>

#include <csignal>
#include <map>

#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"
#include "os/pretended_pid.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

struct SignalActions {
  std::map<int, struct sigaction> by_signal;
};

// Only Linux can turn SIGPIPE into an error code, so it is told the running rank's action.
class BrokenPipeAction : public Setting {
 public:
  BrokenPipeAction() { TUTTI_REAL(sigaction)(SIGPIPE, nullptr, &other_); }

  void enter() override { swap(); }
  void leave() override { swap(); }

 private:
  void swap() {
    const struct sigaction next = other_;
    TUTTI_REAL(sigaction)(SIGPIPE, &next, &other_);
  }

  struct sigaction other_ {};
};

// Null for what cannot be handled, and for SIGPIPE.
struct sigaction* own_action(int signal) {
  const bool special = signal == SIGKILL || signal == SIGSTOP || signal == SIGPIPE;
  if (signal <= 0 || signal >= NSIG || special) return nullptr;
  SignalActions* const actions = rank_part<SignalActions>();
  return actions == nullptr ? nullptr : &actions->by_signal[signal];
}

// False if the rank has left the signal to its default action.
bool deliver(int signal) {
  struct sigaction* const own = own_action(signal);
  if (own == nullptr || own->sa_handler == SIG_DFL) return false;
  if (own->sa_handler == SIG_IGN) return true;

  const struct sigaction action = *own;
  if ((action.sa_flags & SA_RESETHAND) != 0) *own = {};
  siginfo_t details{};
  details.si_signo = signal;
  details.si_pid = getpid();
  ucontext_t context{};
  if ((action.sa_flags & SA_SIGINFO) != 0)
    action.sa_sigaction(signal, &details, &context);
  else
    action.sa_handler(signal);
  return true;
}

sighandler_t set_handler(int signal, sighandler_t handler, unsigned flags) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  struct sigaction old {};
  return sigaction(signal, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int sigaction(int signal, const struct sigaction* action,
                               struct sigaction* old) noexcept {
  if (signal == SIGPIPE && action != nullptr) rank_part<BrokenPipeAction>();
  struct sigaction* const own = own_action(signal);
  if (own == nullptr) return TUTTI_REAL(sigaction)(signal, action, old);
  const struct sigaction previous = *own;
  if (action != nullptr) *own = *action;
  if (old != nullptr) *old = previous;
  return 0;
}

TUTTI_INTERPOSER sighandler_t signal(int signal, sighandler_t handler) noexcept {
  return set_handler(signal, handler, SA_RESTART);
}

// What `signal` means in strict ISO C.
TUTTI_INTERPOSER sighandler_t __sysv_signal(int signal, sighandler_t handler) noexcept {
  return set_handler(signal, handler, SA_RESETHAND | SA_NODEFER);
}

TUTTI_INTERPOSER int raise(int signal) noexcept {
  return deliver(signal) ? 0 : TUTTI_REAL(raise)(signal);
}

TUTTI_INTERPOSER int kill(pid_t process, int signal) noexcept {
  if (tutti::os::pretended_pid && process == tutti::os::pretended_pid()) process = getpid();
  Process* const own = Process::of_running_rank();
  if (own != nullptr && process != getpid() && Process::may_be_id(process))
    own->fibers().refuse("sends a signal to another rank (kill)");
  if (process != getpid()) return TUTTI_REAL(kill)(process, signal);
  return deliver(signal) ? 0 : TUTTI_REAL(kill)(TUTTI_REAL(getpid)(), signal);
}
