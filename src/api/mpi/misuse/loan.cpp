#include "api/mpi/misuse/loan.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <functional>
#include <string_view>
#include <utility>

#include "api/mpi/error.hpp"
#include "api/mpi/misuse/claims.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

// A loan may outlive it when the rank ends.
struct LentMemory {
  std::shared_ptr<Claims> claims = std::make_shared<Claims>();
};

// Folded buffers may overlap, and change through other addresses.
Footprint without_folded(const Footprint& footprint, const Job& job) {
  std::vector<Interval> kept;
  for (const Interval& bytes : footprint.intervals()) {
    if (!job.is_folded(bytes.begin)) kept.push_back(bytes);
  }
  return Footprint(std::move(kept));
}

// Linux reads the signal mask before it refuses the action, so this changes nothing.
bool is_readable(kernel::Address address) {
  constexpr int no_action = -1;
  constexpr std::size_t mask_bytes = 8;
  const int programs_errno = errno;
  syscall(SYS_rt_sigprocmask, no_action, address - address % mask_bytes, nullptr, mask_bytes);
  return std::exchange(errno, programs_errno) != EFAULT;
}

void check_ends(const Footprint& footprint, const char* side) {
  if (footprint.empty()) return;
  const kernel::Address first = footprint.intervals().front().begin;
  const kernel::Address last = footprint.intervals().back().end - 1;
  if (is_readable(first) && is_readable(last)) return;
  fail(ErrorClass::buffer,
       "the {} buffer, of {} bytes from {:#x}, is not all in the program's memory: check its count",
       side, last - first + 1, first);
}

std::size_t digest_of_content(const Footprint& footprint) {
  std::size_t digest = 0;
  for (const Interval& bytes : footprint.intervals()) {
    const std::string_view content(reinterpret_cast<const char*>(bytes.begin), bytes.size());
    digest = digest * 31 + std::hash<std::string_view>()(content);
  }
  return digest;
}

// Gives the part that is worth watching.
Buffers checked_buffers(Process& process, const Buffers& given) {
  Job& job = process.job();
  const Culprit call = process.current_call();
  Buffers buffers{without_folded(given.read, job), without_folded(given.written, job)};
  check_ends(buffers.read, "send");
  check_ends(buffers.written, "receive");
  if (given.written.repeats() && !buffers.written.empty())
    job.warn_of("parts of a receive buffer overlap each other", {&call, 1});
  if (buffers.read.overlaps(buffers.written))
    job.warn_of("the send and receive buffers of one call overlap", {&call, 1});

  const Claims& claims = *process.local<LentMemory>().claims;
  std::optional<Claim> earlier = claims.conflict(buffers.written, {.writes = true});
  if (!earlier) earlier = claims.conflict(buffers.read, {});
  if (earlier) {
    job.warn_of(earlier->use.writes
                    ? "a buffer is in use: the first call may still write what the second is given"
                    : "a buffer is in use: the first call may still read what the second writes",
                std::array{earlier->call, call});
  }
  return buffers;
}

}  // namespace

void check_buffers(Process& process, const Buffers& buffers) {
  checked_buffers(process, buffers);
}

Loan::Loan(Process& process, const Buffers& buffers)
    : job_(process.job()),
      call_(process.current_call()),
      buffers_(checked_buffers(process, buffers)),
      claims_(process.local<LentMemory>().claims),
      digest_of_read_(digest_of_content(buffers_.read)),
      digest_of_written_(digest_of_content(buffers_.written)) {
  const auto holder = reinterpret_cast<Claims::Holder>(this);
  claims_->add(holder, buffers_.read, {}, call_);
  claims_->add(holder, buffers_.written, {.writes = true}, call_);
}

Loan::~Loan() {
  claims_->release(reinterpret_cast<Claims::Holder>(this));
}

void Loan::accept_writes() {
  digest_of_written_ = digest_of_content(buffers_.written);
}

void Loan::check_unchanged() const {
  if (digest_of_content(buffers_.read) != digest_of_read_)
    job_.warn_of("a send buffer was changed before its operation was completed", {&call_, 1});
  if (digest_of_content(buffers_.written) != digest_of_written_)
    job_.warn_of("a receive buffer was changed before its operation was completed", {&call_, 1});
}

}  // namespace tutti::mpi
