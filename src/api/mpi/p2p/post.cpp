#include "api/mpi/p2p/post.hpp"

namespace tutti::mpi {

void check_send_buffer(Process& process, const void* buffer, std::int64_t count,
                       const Datatype& type) {
  check_buffers(process, {.read = {buffer, count, type}});
}

void check_receive_buffer(Process& process, void* buffer, std::int64_t count,
                          const Datatype& type) {
  check_buffers(process, {.written = {buffer, count, type}});
}

void check_types(Status& status, Signature sent, const Datatype& type, Job& job) {
  if (job.mismatches() == Mismatches::ignore || status.excess > 0 || status.bytes == 0) return;
  if (fits(sent, status.bytes, type)) return;
  Status mistyped = status;
  mistyped.sent_as = static_cast<std::uint8_t>(std::min(sent, mixed_types));
  mistyped.expected_as = static_cast<std::uint8_t>(type.signature());
  if (job.mismatches() == Mismatches::error)
    status = mistyped;
  else
    job.warn(mistyped.describe_mismatch());
}

}  // namespace tutti::mpi
