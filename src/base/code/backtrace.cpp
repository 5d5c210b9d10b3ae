#include "base/code/backtrace.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <span>

#include "base/code/code_map.hpp"
#include "base/code/copies.hpp"
#include "base/code/loaded_code.hpp"

namespace tutti {
namespace {

struct Frame {
  std::uint64_t return_address = 0;
  std::uint64_t repeats = 0;  // of a recursion
};

bool is_plumbing(const Frame& frame) {
  const std::optional<LoadedCode> code = code_holding(frame.return_address);
  if (!code || code->is_tuttis()) return true;
  constexpr std::array<std::string_view, 3> runtimes{"libc.so", "libgfortran", "libstdc++"};
  return std::ranges::any_of(runtimes,
                             [&](auto each) { return code->file_name().starts_with(each); });
}

// The calling thread's frames from the innermost, up to the program's outermost. In a signal
// handler they start with the one that was interrupted. It allocates nothing.
class CallStack {
 public:
  CallStack() {
    const auto visit = [](_Unwind_Context* context, void* self) {
      return static_cast<CallStack*>(self)->add(context) ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visit, this);
    if (size_ > 1) --size_;  // the entry point
    while (size_ > 1 && is_plumbing(frames_[size_ - 1]))
      --size_;
  }

  std::span<const Frame> frames() const { return {frames_.data(), size_}; }

 private:
  bool add(_Unwind_Context* context) {
    int interrupted = 0;
    const std::uint64_t address =
        original_address(_Unwind_GetIPInfo(context, &interrupted)) + interrupted;
    if (interrupted != 0) size_ = 0;
    if (size_ > 0 && frames_[size_ - 1].return_address == address)
      ++frames_[size_ - 1].repeats;
    else if (address != 0)
      frames_[size_++] = {address};
    return size_ < frames_.size();
  }

  std::array<Frame, 64> frames_;
  std::size_t size_ = 0;
};

// Raw system calls, since Tutti replaces the C library's. The child's end sends no SIGCHLD.
bool succeeds_in_child(auto work) {
  const long child = syscall(SYS_clone, 0, nullptr, nullptr, nullptr, nullptr);
  if (child == 0) {
    constexpr std::array<std::uint64_t, 4> default_action{};
    for (int signal = 1; signal < SIGRTMIN; ++signal)
      syscall(SYS_rt_sigaction, signal, &default_action, nullptr, sizeof(std::uint64_t));
    constexpr std::uint64_t none_blocked = 0;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none_blocked, nullptr, sizeof none_blocked);
    constexpr rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    constexpr int patience_seconds = 20;
    syscall(SYS_alarm, patience_seconds);
    work();
    syscall(SYS_exit_group, 0);
  }
  int status = -1;
  while (child > 0 && waitpid(static_cast<pid_t>(child), &status, __WALL) < 0 && errno == EINTR) {
  }
  return status == 0;
}

std::string frames_with_sources(std::span<const Frame> frames, std::size_t most_lines) {
  CodeMap code;
  std::string text;
  for (const Frame& frame : frames.first(std::min(frames.size(), most_lines))) {
    const std::string place = to_text(code.locate(frame.return_address));
    text += fmt::format("  {} {}", text.empty() ? "at" : "by", place.empty() ? "?" : place);
    text += frame.repeats > 0 ? fmt::format(", {} times over\n", frame.repeats + 1) : "\n";
  }
  return frames.size() > most_lines ? text + "  ...\n" : text;
}

void write_offset(const Frame& frame, void (*write)(std::string_view)) {
  const LoadedCode code = code_holding(frame.return_address).value_or(LoadedCode{.name = "?"});
  const std::string_view name =
      code.name.empty() ? program_invocation_short_name : code.file_name();
  std::array<char, 128> line{};
  const auto written = fmt::format_to_n(line.data(), line.size(), "  in {:.80}+{:#x}\n", name,
                                        frame.return_address - 1 - code.bias);
  write({line.data(), written.out});
}

}  // namespace

std::uint64_t programs_call() {
  const CallStack stack;
  const std::span<const Frame> frames = stack.frames();
  const auto own = std::ranges::find_if_not(frames, is_plumbing);
  return own == frames.end() ? 0 : own->return_address;
}

void trace_interrupted_calls(void (*write)(std::string_view lines), int most_lines) {
  if (succeeds_in_child([&] { write(frames_with_sources(CallStack().frames(), most_lines)); }))
    return;
  // Reading the sources needs a sound heap.
  succeeds_in_child([&] {
    const CallStack stack;
    for (int line = 0; line < most_lines && line < std::ssize(stack.frames()); ++line)
      write_offset(stack.frames()[line], write);
  });
}

}  // namespace tutti
