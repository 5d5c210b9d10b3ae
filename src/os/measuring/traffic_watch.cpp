#include "os/measuring/traffic_watch.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <random>

#include "base/code/loaded_code.hpp"
#include "os/debugger.hpp"
#include "os/stopwatch.hpp"

// During a watch, Linux turns every system call into SIGSYS, except those made from here.
asm(R"(
    .pushsection .text
    .hidden tutti_watch_call, tutti_watch_return, tutti_watch_end
tutti_watch_call:
    mov %rdi, %rax
    mov 40(%rsi), %r9
    mov 32(%rsi), %r8
    mov 24(%rsi), %r10
    mov 16(%rsi), %rdx
    mov (%rsi), %rdi
    mov 8(%rsi), %rsi
    syscall
    ret
tutti_watch_return:
    mov $15, %eax  # rt_sigreturn
    syscall
    hlt
tutti_watch_end:
    .popsection)");

#pragma GCC visibility push(hidden)
extern "C" long tutti_watch_call(long number, const std::uint64_t* six_arguments);
extern "C" void tutti_watch_return();
extern "C" void tutti_watch_end();
#pragma GCC visibility pop

namespace tutti::os {
namespace {

// Linux's own, which older C libraries do not name.
constexpr int set_syscall_user_dispatch = 59;
constexpr int raised_by_dispatch = 2;
constexpr std::uint64_t has_restorer = 0x0400'0000;
constexpr int disarmed_in_use = static_cast<int>(1U << 31);

struct KernelSigaction {
  void (*handler)(int, siginfo_t*, void*) = nullptr;
  std::uint64_t flags = 0;
  void (*restorer)() = nullptr;
  std::uint64_t mask = 0;
};

// SIGURG comes after each second of computation, so no other signal waits for longer.
constexpr std::array watch_signals{SIGSEGV, SIGSYS, SIGURG, SIGBUS, SIGFPE, SIGILL};
constexpr std::uint64_t all_signals = ~std::uint64_t{0};

constexpr std::uint64_t mask_of(int signal) {
  return std::uint64_t{1} << (signal - 1);
}

constexpr std::uint64_t usual_samples = 96;
constexpr std::uint64_t samples_in_cache = 8;  // where that takes no more
constexpr std::size_t most_samples = 256;
constexpr int most_faults = 600;

// About 100 us. The stopwatch leaves out the time of another process by itself.
constexpr std::int64_t most_ticks_of_a_fault = 300'000;

long call_linux(long number, auto... arguments) {
  [[maybe_unused]] const auto word = []<class T>(T argument) {
    if constexpr (std::is_pointer_v<T>)
      return reinterpret_cast<std::uint64_t>(argument);
    else
      return static_cast<std::uint64_t>(argument);
  };
  const std::array<std::uint64_t, 6> words{word(arguments)...};
  return tutti_watch_call(number, words.data());
}

void swap_mask(std::uint64_t mask, std::uint64_t* old = nullptr) {
  call_linux(SYS_rt_sigprocmask, SIG_SETMASK, &mask, old, sizeof mask);
}

class TrafficWatch {
 public:
  bool is_on() const { return is_on_; }
  bool begin(std::span<const Range> data, std::uint64_t cache);
  WatchedTraffic end();

  // These are called with all signals blocked.
  void include(Range block);
  void exclude(Range block);

  // For what the program does in a watch, with the signals that could end it held back.
  void interject(auto action) {
    const std::int64_t start = Stopwatch::ticks();
    std::uint64_t mask = 0;
    swap_mask(all_signals, &mask);
    if (is_on_) action();
    swap_mask(mask);
    seen_.lost_ticks += Stopwatch::ticks() - start;
  }

  bool takes_sample_of(Range block) {
    if (until_sample_ < block.size) return true;
    until_sample_ -= block.size;
    return false;
  }
  bool has_sample_of(Range block) {
    return std::ranges::any_of(samples(), [&](Sample each) { return block.holds(each.page); });
  }

 private:
  struct Sample {
    std::uint64_t page = 0;
    int opened = 0;  // the number of the fault that opened it, or 0 if it is protected
  };

  std::span<Sample> samples() { return {samples_.data(), count_}; }
  static void on_signal(int signal, siginfo_t* details, void* context);
  bool take_fault(std::uint64_t address, std::uint64_t code);
  static bool pass_call(greg_t* registers);
  void time_faults();
  void stop();

  std::atomic<bool> is_on_ = false;
  std::array<Sample, most_samples> samples_{};
  std::size_t count_ = 0;
  std::uint64_t stride_ = 0;
  std::uint64_t until_sample_ = 0;
  std::minstd_rand chance_;
  int open_pages_ = 0;
  int faults_ = 0;
  std::int64_t began_ = 0;
  std::int64_t ticks_of_a_signal_ = 0;  // outside its handler
  WatchedTraffic seen_;
  LoadedCode c_library_ = code_named("libc.so.6").value_or(LoadedCode());

  std::array<KernelSigaction, watch_signals.size()> programs_actions_;
  std::uint64_t programs_mask_ = 0;
  stack_t programs_stack_{};
  std::array<std::byte, 64 << 10> stack_;  // the program's own may be among the samples
};

constinit TrafficWatch* traffic_watch = nullptr;

bool set_access(std::uint64_t page, bool is_open) {
  return call_linux(SYS_mprotect, page, page_size, is_open ? PROT_READ | PROT_WRITE : PROT_NONE) ==
         0;
}

bool TrafficWatch::begin(std::span<const Range> data, std::uint64_t cache) {
  const auto allowed = reinterpret_cast<std::uint64_t>(&tutti_watch_call);
  const auto length = reinterpret_cast<std::uint64_t>(&tutti_watch_end) - allowed;
  swap_mask(all_signals, &programs_mask_);
  if (call_linux(SYS_prctl, set_syscall_user_dispatch, 1, allowed, length) != 0) {
    swap_mask(programs_mask_);
    return false;
  }
  is_on_ = true;
  const stack_t stack{stack_.data(), disarmed_in_use, stack_.size()};
  call_linux(SYS_sigaltstack, &stack, &programs_stack_);
  const KernelSigaction action{on_signal, SA_SIGINFO | SA_ONSTACK | SA_RESTART | has_restorer,
                               tutti_watch_return, all_signals};
  std::uint64_t mask = ~mask_of(SIGTRAP);
  for (std::size_t i = 0; i < watch_signals.size(); ++i) {
    call_linux(SYS_rt_sigaction, watch_signals[i], &action, &programs_actions_[i], sizeof mask);
    mask &= ~mask_of(watch_signals[i]);
  }

  std::uint64_t bytes = 0;
  for (const Range& block : data)
    bytes += block.size;
  stride_ = std::max({bytes / usual_samples, cache / samples_in_cache, 4 * page_size});
  open_pages_ = static_cast<int>(std::max<std::uint64_t>(cache / stride_, 4));
  swap_mask(mask | mask_of(SIGURG));
  time_faults();
  until_sample_ = chance_() % stride_;
  for (const Range& block : data)
    include(block);
  seen_ = {};
  faults_ = 0;
  swap_mask(mask);
  began_ = Stopwatch::ticks();
  return true;
}

// What Linux takes to deliver a fault and to return from it is seen only from outside.
void TrafficWatch::time_faults() {
  alignas(page_size) static std::array<volatile char, page_size> page;
  const auto address = reinterpret_cast<std::uint64_t>(page.data());
  std::array<std::int64_t, 3> times{};
  ticks_of_a_signal_ = faults_ = 0;
  page[0] = 1;
  for (std::int64_t& time : times) {
    samples_[0] = {address};
    count_ = set_access(address, false) ? 1 : 0;
    seen_.lost_ticks = 0;
    const std::int64_t start = Stopwatch::ticks();
    asm volatile("movb $1, (%0)" : : "r"(address) : "memory");
    time = Stopwatch::ticks() - start - seen_.lost_ticks;
  }
  std::ranges::sort(times);
  ticks_of_a_signal_ = times[1];
  count_ = 0;
}

// The gaps vary, so that the arrays of one loop do not reach their samples together.
void TrafficWatch::include(Range block) {
  for (; until_sample_ < block.size; until_sample_ += stride_ / 2 + chance_() % stride_) {
    const std::uint64_t first = round_up(block.begin, page_size);
    const std::uint64_t end = round_down(block.end(), page_size);
    if (first >= end || count_ == most_samples) continue;
    const std::uint64_t page =
        std::min(first + round_down(until_sample_, page_size), end - page_size);
    if (set_access(page, false)) samples_[count_++] = {page};
  }
  until_sample_ -= block.size;
}

void TrafficWatch::exclude(Range block) {
  for (std::size_t i = count_; i-- > 0;) {
    if (!block.holds(samples_[i].page)) continue;
    if (samples_[i].opened == 0) set_access(samples_[i].page, true);
    samples_[i] = samples_[--count_];
  }
}

// A stream enters each page at an edge, and uses all of it. Scattered accesses use a line each, and
// one in 32 of them hits an edge. So counting only those at an edge is about right for both. The C
// library copies several pages side by side, from anywhere.
bool TrafficWatch::take_fault(std::uint64_t address, std::uint64_t code) {
  const std::span<Sample> all = samples();
  const auto sample = std::ranges::find(all, round_down(address, page_size), &Sample::page);
  if (sample == all.end() || sample->opened != 0 || faults_ == most_faults) return false;
  set_access(sample->page, true);
  sample->opened = ++faults_;
  for (Sample& each : all) {
    const bool is_evicted = each.opened != 0 && each.opened <= faults_ - open_pages_;
    if (is_evicted && set_access(each.page, false)) each.opened = 0;
  }
  const bool is_at_edge = (address + cache_line_size) % page_size < 2 * cache_line_size;
  if (is_at_edge || c_library_.holds(code)) seen_.bytes += static_cast<double>(stride_);
  return true;
}

// The calls of malloc and of the stopwatch do not end a watch.
bool TrafficWatch::pass_call(greg_t* registers) {
  const greg_t number = registers[REG_RAX];
  const bool is_harmless = number == SYS_brk || number == SYS_munmap || number == SYS_mremap ||
                           number == SYS_clock_gettime ||
                           (number == SYS_mmap && (registers[REG_R10] & MAP_FIXED) == 0) ||
                           (number == SYS_madvise && registers[REG_RDX] == MADV_DONTNEED);
  if (!is_harmless) return false;
  const long result = call_linux(number, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                                 registers[REG_R10], registers[REG_R8], registers[REG_R9]);
  if (result != -EFAULT) registers[REG_RAX] = result;
  return result != -EFAULT;
}

void TrafficWatch::on_signal(int signal, siginfo_t* details, void* context) {
  const std::int64_t start = Stopwatch::ticks();
  TrafficWatch& watch = *traffic_watch;
  ucontext_t& interrupted = *static_cast<ucontext_t*>(context);
  greg_t* const registers = interrupted.uc_mcontext.gregs;
  const bool is_call = signal == SIGSYS && details->si_code == raised_by_dispatch;
  const bool is_fault = signal != SIGSYS && signal != SIGURG && details->si_code > 0;
  const bool goes_on = is_call
                           ? pass_call(registers)
                           : is_fault && signal == SIGSEGV &&
                                 watch.take_fault(address_of(details->si_addr), registers[REG_RIP]);
  if (!goes_on) {
    // Then the call is made again, the fault comes again, or the signal is sent again.
    watch.seen_.ticks = std::max<std::int64_t>(start - watch.began_ - watch.seen_.lost_ticks, 1);
    watch.stop();
    interrupted.uc_stack = watch.programs_stack_;
    interrupted.uc_sigmask.__val[0] = watch.programs_mask_;
    constexpr greg_t length_of_call = 2;
    if (is_call) registers[REG_RIP] -= length_of_call;
    if (!is_call && !is_fault)
      call_linux(SYS_rt_tgsigqueueinfo, call_linux(SYS_getpid), call_linux(SYS_gettid), signal,
                 details);
  }
  const std::int64_t handling = Stopwatch::ticks() - start;
  const bool was_preempted = goes_on && is_fault && handling > most_ticks_of_a_fault;
  watch.seen_.lost_ticks += (was_preempted ? 0 : handling) + watch.ticks_of_a_signal_;
}

void TrafficWatch::stop() {
  exclude({0, ~std::uint64_t{0}});
  call_linux(SYS_prctl, set_syscall_user_dispatch, 0);
  for (std::size_t i = 0; i < watch_signals.size(); ++i)
    call_linux(SYS_rt_sigaction, watch_signals[i], &programs_actions_[i], 0, sizeof programs_mask_);
  is_on_ = false;
}

WatchedTraffic TrafficWatch::end() {
  std::uint64_t mask = 0;
  swap_mask(all_signals, &mask);
  if (is_on_) {
    stop();
    call_linux(SYS_sigaltstack, &programs_stack_, 0);
    mask = programs_mask_;
  }
  swap_mask(mask);
  return seen_;
}

// A folder has two links, and one more for each folder in it.
bool has_only_threads(int count) {
  struct stat tasks {};
  return stat("/proc/self/task", &tasks) == 0 && static_cast<int>(tasks.st_nlink) - 2 <= count;
}

}  // namespace

bool begin_watch(std::span<const Range> data, std::uint64_t cache, int own_threads) {
  if (!has_only_threads(own_threads) || is_debugged()) return false;
  if (traffic_watch == nullptr) traffic_watch = new TrafficWatch;
  return traffic_watch->begin(data, cache);
}

WatchedTraffic end_watch() {
  return traffic_watch->end();
}

bool is_watching() {
  return traffic_watch != nullptr && traffic_watch->is_on();
}

void include_in_watch(Range block) {
  if (is_watching() && traffic_watch->takes_sample_of(block))
    traffic_watch->interject([block] { traffic_watch->include(block); });
}

void exclude_from_watch(Range block) {
  if (is_watching() && traffic_watch->has_sample_of(block))
    traffic_watch->interject([block] { traffic_watch->exclude(block); });
}

}  // namespace tutti::os
