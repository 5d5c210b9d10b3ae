#include "os/fibers/process.hpp"

#include <pthread.h>

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include "os/fibers/fibers.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// A handler may add others, or call exit.
void run_handlers(RankState& state, std::vector<ExitHandlers::Handler> ExitHandlers::*kind,
                  int status, bool with_libraries = true) {
  ExitHandlers* const handlers = state.find<ExitHandlers>();
  if (handlers == nullptr) return;
  for (auto& list = handlers->*kind;
       list.size() > (with_libraries ? 0 : handlers->from_libraries);) {
    const ExitHandlers::Handler handler = list.back();
    list.pop_back();
    if (handler.function != nullptr) handler.function(handler.argument, status);
  }
}

bool reads_floating_point_flags(const Executable& executable) {
  return executable.imports("fetestexcept") || executable.imports("fegetexceptflag") ||
         executable.imports("__ieee_exceptions_MOD_ieee_get_flag");
}

}  // namespace

Process::Process(const Program& program, int ranks, bool is_forced, Fibers& fibers, World& world)
    : fibers_(fibers),
      world_(world),
      argc_(program.argc),
      executable_(program, is_forced),
      thread_state_(reads_floating_point_flags(executable_)) {
  for (int index = 0; index < argc_; ++index)
    arguments_.append(program.argv[index]).push_back('\0');
  require_memory(ranks, bytes_per_rank());
  ranks_.resize(ranks);
  of_run_ = this;

  // The library sets the variables of the time zone once, so that must be before they are copied.
  for (const char* name : {"tzname", "timezone", "daylight"}) {
    if (executable_.imports(name)) tzset();
  }

  // The child of a fork is a plain process.
  pthread_atfork(nullptr, nullptr, [] {
    if (running_ == nullptr) return;
    running_->streams_.abandon();
    is_forked_ = true;
    running_ = nullptr;
    world_of_running_rank = nullptr;
  });
}

Process::~Process() {
  finish();
}

std::size_t Process::bytes_per_rank() const {
  constexpr std::size_t least_stack = 512;
  return sizeof(Rank) + (argc_ + 1) * sizeof(char*) + arguments_.size() + least_stack;
}

// Rank 0 has the real one. The others have seven digits, as real ones may, but lie above all of
// those, so that a signal never reaches a stranger. Two runs seldom have one in common.
pid_t Process::id_of(int rank) {
  constexpr std::int64_t count = 10'000'000 - least_id;
  constexpr std::int64_t between_runs = 4099;
  const pid_t real = TUTTI_REAL(getpid)();
  return rank == 0 ? real : static_cast<pid_t>(least_id + (real * between_runs + rank) % count);
}

void Process::run() {
  if (!hooks_.empty()) state().get<OwnCppHooks>(hooks_);
  char** const argv = copy_arguments();
  executable_.reset_thread_locals(state());
  thread_state_.restore({});
  executable_.construct_libraries(argc_, argv);
  if (ExitHandlers* const handlers = state().find<ExitHandlers>())
    handlers->from_libraries = handlers->normal.size();
  exit(executable_.run(argc_, argv), Exit::normal);
}

// Programs reorder their arguments and cut them up. The text follows the pointers.
char** Process::copy_arguments() {
  const std::size_t words = argc_ + 1 + round_up(arguments_.size(), sizeof(char*)) / sizeof(char*);
  current_->arguments = std::make_unique_for_overwrite<char*[]>(words);
  char** const argv = current_->arguments.get();
  char* text = reinterpret_cast<char*>(argv + argc_ + 1);
  arguments_.copy(text, arguments_.size());
  for (int index = 0; index < argc_; ++index, text += std::strlen(text) + 1)
    argv[index] = text;
  argv[argc_] = nullptr;
  return argv;
}

void Process::exit(int status, Exit how) {
  if (how == Exit::quick) run_handlers(state(), &ExitHandlers::quick, status);
  if (how == Exit::normal) {
    run_handlers(state(), &ExitHandlers::thread_locals, status);
    run_handlers(state(), &ExitHandlers::normal, status, false);
    if (!std::exchange(current_->destructed, true)) executable_.run_destructors(state());
    run_handlers(state(), &ExitHandlers::normal, status);
  }
  if (!is_forked_) fibers_.end_rank(status & 0xff);

  // The C library's exit would move the offsets of the files that other ranks are reading.
  if (how == Exit::normal) std::fflush(nullptr);
  TUTTI_REAL(_exit)(status);
  __builtin_unreachable();
}

// A handler may add others.
void Process::run_handlers_of(const void* module) {
  ExitHandlers* const handlers = state().find<ExitHandlers>();
  for (std::size_t at = handlers == nullptr ? 0 : handlers->normal.size(); at-- > 0;) {
    ExitHandlers::Handler& handler = handlers->normal[at];
    if (handler.module != module || handler.function == nullptr) continue;
    const std::size_t count = handlers->normal.size();
    std::exchange(handler.function, nullptr)(handler.argument, 0);
    if (handlers->normal.size() != count) at = handlers->normal.size();
  }
}

void Process::finish() {
  leave();
  streams_.finish();
  std::fflush(nullptr);
}

// If setenv has made the list, a rank's next setenv would free it.
char** Process::own_environment() {
  std::size_t length = 0;
  while (environ != nullptr && environ[length] != nullptr)
    ++length;
  char** const copy = new char*[length + 1]();
  std::copy_n(environ, length, copy);
  return environ = copy;
}

}  // namespace tutti::os
