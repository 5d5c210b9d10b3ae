#pragma once

// The memory through which ranks that are processes talk to the coordinator, which is the process
// that holds the kernel. One of them has the baton at a time, so one mailbox serves all.

#include <sys/types.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <span>

#include "os/processes/packet.hpp"

namespace tutti::os {

// What the processes of a rank find in their environment.
inline constexpr const char* area_variable = "TUTTI_CONDUCTOR";  // the path of the shared area
inline constexpr const char* rank_variable = "TUTTI_RANK";
inline constexpr const char* host_variable = "TUTTI_HOST";

enum class Baton : std::uint32_t {
  with_coordinator,
  with_rank,
  dismissed,  // the rank has ended, and what is left of it must go
};

// What a rank leaves for the case that it ends badly.
struct LastWords {
  bool stack_overflowed = false;
  bool faulted_in_mpi = false;  // at an address that it could not reach
  bool was_writing = false;
  bool has_backtrace = false;
  int start_error = 0;              // errno, if its program could not be started
  std::uint64_t bytes_in_copy = 0;  // of the buffer that it is copying for the coordinator
};

struct alignas(64) RankSlot {
  std::atomic<Baton> baton;
  std::atomic<bool> asleep;            // it needs waking when it gets the baton
  std::atomic<bool> knocks;            // a thread wants a turn that the kernel knows nothing of
  std::atomic<bool> taken;             // by one of the rank's processes, for its MPI calls
  std::atomic<std::uint32_t> kept_ms;  // for how long it has kept the baton, at the last reminder
  LastWords last_words;
};

// `pass` hands the baton over and waits to get it back. It is false if the other side has gone.
class Mailbox {
 public:
  template <class Pass>
  bool exchange(Packet& outgoing, Packet& incoming, Pass pass) {
    std::span<const std::byte> rest = outgoing.bytes();
    do {
      size_ = std::min(rest.size(), bytes_.size());
      std::copy_n(rest.begin(), size_, bytes_.begin());
      rest = rest.subspan(size_);
      more_ = !rest.empty();
      if (!pass()) return false;
    } while (!rest.empty());
    outgoing.clear();
    return receive(incoming, pass);
  }

  // For one that is small enough to go in one piece. The caller hands the baton over.
  static constexpr std::size_t capacity = 256 << 10;
  void post(Packet& outgoing) {
    size_ = std::ranges::copy(outgoing.bytes(), bytes_.begin()).out - bytes_.begin();
    more_ = false;
    outgoing.clear();
  }

  template <class Pass>
  bool receive(Packet& incoming, Pass pass) {
    incoming.clear();
    while (true) {
      incoming.append({bytes_.data(), size_});
      if (!more_) return true;
      if (!pass()) return false;
    }
  }

 private:
  std::size_t size_;
  bool more_;
  std::array<std::byte, capacity> bytes_;
};

// It starts as zeros. The ranks' slots follow it.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one
struct alignas(RankSlot) SharedArea {
  static std::size_t size_for(int ranks) { return sizeof(SharedArea) + ranks * sizeof(RankSlot); }
  RankSlot& slot(int rank) { return reinterpret_cast<RankSlot*>(this + 1)[rank]; }

  // For what the ranks learn of their computation. Whoever has the baton may use it.
  alignas(64) std::array<std::byte, 6 << 20> experience;

  // Large messages cross in parts of this size, from one rank to the other.
  static constexpr std::size_t bounce_size = 1 << 20;
  std::array<std::byte, bounce_size> bounce_buffer;
  Mailbox mailbox;

  // The coordinator, and its descriptors of two pipes. A byte in the first wakes it. It never
  // writes to the second: see `die_with`.
  pid_t coordinator;
  int doorbell;
  int lifeline;

  timespec date;  // at the start of the run

  // So many ranks may compute at the same time, without the baton, and so many cores are taken.
  int workers;
  std::atomic<int> busy_workers;

  std::atomic<bool> coordinator_asleep;
  std::atomic<bool> some_rank_knocks;
  std::atomic<bool> some_rank_spins;

  // The backtrace is that of the first rank to crash.
  std::atomic<bool> some_rank_crashes;
  std::array<char, 8 << 10> backtrace;
  std::size_t backtrace_size;
};

// Linux kills `victim` (a process, or minus a process group) as soon as nobody can write to the
// pipe, however the writer ends. `lifeline` must be an opening of the pipe for this purpose alone.
void die_with(int lifeline, pid_t victim);

void sleep_until_baton(RankSlot& slot);
void give_baton(RankSlot& slot, Baton baton);

// Waits for so many idle workers, but takes them anyway after that time: a rank that has one may be
// waiting for this one.
void take_workers(SharedArea& area, int count, double seconds);
void release_workers(SharedArea& area, int count);

// The coordinator tells a rank that it has kept the baton for so many milliseconds.
void remind(RankSlot& slot, std::uint32_t kept_ms);
std::uint32_t sleep_until_reminded(RankSlot& slot);

}  // namespace tutti::os
