#include "os/threads/preemption.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "os/fibers/process.hpp"
#include "os/interruption.hpp"
#include "os/stopwatch.hpp"
#include "os/threads/scheduler.hpp"

namespace tutti::os {
namespace {

// In nanoseconds: between the usual looks, those at a suspect, and those after a spin was found.
constexpr long usual_look = 2'000'000;
constexpr long close_look = 15'000;
constexpr long wary_look = 50'000;
constexpr int wary_looks = 2000;

// One repeat is no proof: the thread may not have run at all between two looks.
constexpr int repeats_of_a_spin = 3;

// All that a tight loop can keep its state in, apart from the heap.
struct Snapshot {
  std::array<greg_t, REG_RIP + 1> registers{};
  std::size_t vectors = 0;
  std::size_t frame = 0;

  bool operator==(const Snapshot&) const = default;

  // Whether the two may be different instants of one spin.
  bool resembles(const Snapshot& other) const {
    constexpr int most_changes = 4;
    int changes = 0;
    for (std::size_t index = 0; index < registers.size(); ++index)
      changes += registers[index] != other.registers[index] ? 1 : 0;
    const bool is_same_place = registers[REG_RIP] == other.registers[REG_RIP];
    return !(is_same_place && *this != other) && changes <= most_changes;
  }
};

std::size_t digest_of(const void* bytes, std::size_t size) {
  return std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
}

Snapshot snapshot_of(const mcontext_t& machine) {
  constexpr std::size_t red_zone = 128;
  constexpr std::size_t top_of_frame = 256;
  Snapshot snapshot;
  std::copy_n(machine.gregs, snapshot.registers.size(), snapshot.registers.begin());
  snapshot.vectors = digest_of(machine.fpregs->_xmm, sizeof machine.fpregs->_xmm);
  // The stack may end with this page.
  const std::uint64_t pointer = machine.gregs[REG_RSP];
  const std::uint64_t above = std::min(top_of_frame, round_up(pointer, page_size) - pointer);
  snapshot.frame = digest_of(at_address(pointer - red_zone), red_zone + above);
  return snapshot;
}

// A thread spins if it comes back to the very same state.
class Preempter {
 public:
  Preempter() { usual_.repeat(usual_look); }

  void look(const mcontext_t& machine) {
    Scheduler* const scheduler = Scheduler::of_running_rank();
    const double now = real_seconds();
    const double last_look = std::exchange(looked_, now);
    if (scheduler == nullptr || !scheduler->may_preempt()) return stay_wary();
    if (scheduler != scheduler_ || scheduler->burst_number() != burst_)
      begin_burst(*scheduler, now);
    if (!Process::of_running_rank()->executable().holds(at_address(machine.gregs[REG_RIP])))
      return taken_ > 0 && ++misses_ < snapshots_.size() ? soon_.once(close_look) : stay_wary();

    if (taken_ == 0) suspect_since_ = (last_look + now) / 2;
    const Snapshot snapshot = snapshot_of(machine);
    const auto end = snapshots_.begin() + taken_;
    const auto resembles = [&](const Snapshot& other) { return snapshot.resembles(other); };
    const bool is_suspect = std::all_of(snapshots_.begin(), end, resembles);
    repeats_ += std::find(snapshots_.begin(), end, snapshot) != end ? 1 : 0;
    if (is_suspect && repeats_ < repeats_of_a_spin && taken_ < snapshots_.size()) {
      snapshots_[taken_++] = snapshot;
      return soon_.once(close_look);
    }

    const bool spins = is_suspect && repeats_ == repeats_of_a_spin;
    forget_snapshots();
    if (spins) wary_ = wary_looks;
    stay_wary();
    if (spins)
      scheduler->preempt_spinning(now - suspect_since_, snapshot.frame ^ snapshot.vectors);
    else
      scheduler->preempt(now - burst_seen_);
  }

 private:
  void begin_burst(const Scheduler& scheduler, double now) {
    scheduler_ = &scheduler;
    burst_ = scheduler.burst_number();
    burst_seen_ = now;
    forget_snapshots();
  }

  void forget_snapshots() { taken_ = misses_ = repeats_ = 0; }

  // A program that has spun will soon do so again.
  void stay_wary() {
    if (wary_ > 0 && --wary_ > 0) soon_.once(wary_look);
  }

  InterruptionTimer usual_{Interruption::thread, CLOCK_THREAD_CPUTIME_ID};
  InterruptionTimer soon_{Interruption::thread, CLOCK_MONOTONIC};  // CPU clocks tick too slowly
  const Scheduler* scheduler_ = nullptr;
  std::uint64_t burst_ = 0;
  std::array<Snapshot, 32> snapshots_;
  std::size_t taken_ = 0;
  std::size_t misses_ = 0;  // looks that found the thread in a library
  int repeats_ = 0;
  int wary_ = 0;
  double looked_ = real_seconds();
  double burst_seen_ = 0;
  double suspect_since_ = 0;  // a spin has begun between two looks, so this is their middle
};

Preempter* preempter = nullptr;

}  // namespace

void start_preempting() {
  if (preempter == nullptr && world_of_running_rank != nullptr) preempter = new Preempter;
}

void look_at_thread(const ucontext_t& context) {
  if (preempter != nullptr) preempter->look(context.uc_mcontext);
}

}  // namespace tutti::os
