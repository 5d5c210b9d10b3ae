#include "api/mpi/window/races.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <utility>

#include "exec/executor.hpp"

namespace tutti::mpi {
namespace {

// It is copied for every epoch.
constexpr std::int64_t largest_shadow = 4 << 20;

Claims::Holder holder_of(int origin, bool fetches) {
  return 2 * static_cast<Claims::Holder>(origin) + (fetches ? 1 : 0);
}

}  // namespace

Races::Races(Process& process, const ExposedMemory& memory) : process_(process), memory_(memory) {}

void Races::before(const Command& command, int origin, const Footprint& footprint) {
  end_fence(command.fences);  // the origin may be the first to leave it
  if (command.is_passive &&
      std::exchange(calls_at_passive_access_, telling_calls()) != telling_calls())
    claims_.clear();

  Job& job = process_.job();
  const Use use{.writes = command.sent_bytes > 0, .is_atomic = command.is_atomic};
  if (use.writes && no_put_ && !command.is_passive)
    job.warn_of("a window is updated despite MPI_MODE_NOPUT", std::array{*no_put_, command.call});
  if (const std::optional<Claim> earlier = claims_.conflict(footprint, use)) {
    job.warn_of(fmt::format("two accesses race for {}: nothing completes one before the other",
                            describe(earlier->bytes)),
                std::array{earlier->call, command.call});
  }
  if (!shadow_.empty() && is_silent()) {
    for (const Interval& bytes : footprint.intervals())
      look_for_store({bytes, use, command.call});
  }

  // The target never hears of the wait that completes a fetch.
  const bool fetches = command.fetched_bytes > 0;
  if (!fetches || !command.has_request)
    claims_.add(holder_of(origin, fetches), footprint, use, command.call);
}

void Races::after(const Footprint& footprint) {
  if (shadow_.empty()) return;
  for (const Interval& bytes : footprint.intervals())
    std::memcpy(&shadow_[offset_of(bytes.begin)], content_of(bytes), bytes.size());
}

void Races::complete(const Command& completion, int origin) {
  claims_.release(holder_of(origin, true));
  if (completion.kind == Command::Kind::completion) claims_.release(holder_of(origin, false));
}

void Races::begin_fence(Assertions assertions) {
  look_for_stores();
  next_no_put_ = assertions.no_put ? std::optional(process_.current_call()) : std::nullopt;
}

void Races::end_fence(std::uint64_t fences) {
  if (fences <= fences_) return;
  fences_ = fences;
  open_epoch(next_no_put_);
}

void Races::post(Assertions assertions) {
  open_epoch(assertions.no_put ? std::optional(process_.current_call()) : std::nullopt);
}

void Races::end_exposure() {
  look_for_stores();
  claims_.clear();
  shadow_.clear();
  no_put_.reset();
}

void Races::lock_own_part(LockType type) {
  shadow_.clear();
  if (type == LockType::shared) make_shadow();
}

void Races::check_own_lock() {
  if (is_silent()) look_for_stores();
}

void Races::open_epoch(std::optional<Culprit> promise) {
  claims_.clear();
  no_put_ = promise;
  make_shadow();
}

// Other ranks store into a shared window too, and a dynamic one has no segment.
void Races::make_shadow() {
  const Segment& segment = memory_.segment();
  const auto base = reinterpret_cast<kernel::Address>(segment.base);
  if (memory_.flavor() == Flavor::shared || segment.bytes == 0 || segment.bytes > largest_shadow ||
      process_.job().is_folded(base))
    return;
  const std::byte* const content = content_of({base, base + segment.bytes});
  shadow_.assign(content, content + segment.bytes);
  calls_at_shadow_ = telling_calls();
}

// Reading atomically is the way to poll what a rank stores.
void Races::look_for_store(const Claim& claim) {
  const Interval bytes = claim.bytes;
  if (claim.use.is_atomic && !claim.use.writes) return;
  std::byte* const expected = &shadow_[offset_of(bytes.begin)];
  if (std::memcmp(expected, content_of(bytes), bytes.size()) == 0) return;
  std::memcpy(expected, content_of(bytes), bytes.size());
  process_.job().warn_of(
      fmt::format("an access races with a store: {} were changed by that rank in the same epoch",
                  describe(bytes)),
      {&claim.call, 1});
}

void Races::look_for_stores() {
  if (shadow_.empty()) return;
  for (const Claim& claim : claims_.all())
    look_for_store(claim);
}

const std::byte* Races::content_of(Interval bytes) const {
  return process_.job().executor().locator().locate(bytes.begin);
}

std::uint64_t Races::offset_of(kernel::Address address) const {
  return address - reinterpret_cast<kernel::Address>(memory_.segment().base);
}

std::string Races::describe(Interval bytes) const {
  if (memory_.flavor() == Flavor::dynamic)
    return fmt::format("{} bytes at {:#x} in rank {}'s window", bytes.size(), bytes.begin,
                       process_.rank());
  return fmt::format("bytes {} to {} of rank {}'s window", offset_of(bytes.begin),
                     offset_of(bytes.end - 1), process_.rank());
}

}  // namespace tutti::mpi
