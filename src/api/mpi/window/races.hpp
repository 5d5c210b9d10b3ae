#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/mpi/misuse/claims.hpp"
#include "api/mpi/process.hpp"
#include "api/mpi/window/command.hpp"
#include "api/mpi/window/exposed_memory.hpp"

namespace tutti::mpi {

// A strict run's watch over one rank's part of a window.
//
// An access claims its bytes from when it takes effect until the call that completes it. The
// rank's own stores show as differences from a copy of the memory that is made as an epoch opens.
//
// A rank may see an access in its memory and pass the news on, or tell others of its stores. So
// wherever that could put two things in order, they are compared only if the rank has stayed
// silent: it has made no call since but those that are excused.
class Races {
 public:
  Races(Process& process, const ExposedMemory& memory);

  // Around the effect of an access.
  void before(const Command& command, int origin, const Footprint& footprint);
  void after(const Footprint& footprint);

  void complete(const Command& completion, int origin);

  // The rank's current call tells no other rank anything.
  void excuse_call() { ++excused_; }

  // The rank's own epochs. A fence has two halves, with its barrier between them.
  void begin_fence(Assertions assertions);
  void end_fence(std::uint64_t fences);
  void post(Assertions assertions);
  void end_exposure();
  void lock_own_part(LockType type);
  void check_own_lock();
  void unlock_own_part() { shadow_.clear(); }

 private:
  std::uint64_t telling_calls() const { return process_.calls_made() - excused_; }
  bool is_silent() const { return telling_calls() == calls_at_shadow_; }
  const std::byte* content_of(Interval bytes) const;
  std::uint64_t offset_of(kernel::Address address) const;
  void open_epoch(std::optional<Culprit> promise);
  void make_shadow();
  void look_for_store(const Claim& claim);
  void look_for_stores();
  std::string describe(Interval bytes) const;

  Process& process_;
  const ExposedMemory& memory_;
  Claims claims_;

  std::uint64_t fences_ = 0;
  std::optional<Culprit> no_put_;       // the call that promised so for this epoch
  std::optional<Culprit> next_no_put_;  // the same for the epoch after the fence under way

  std::uint64_t excused_ = 0;
  std::uint64_t calls_at_shadow_ = 0;
  std::uint64_t calls_at_passive_access_ = 0;
  std::vector<std::byte> shadow_;  // the memory without the rank's stores; or empty
};

}  // namespace tutti::mpi
