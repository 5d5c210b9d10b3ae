#include "observe/traces/replayable/write/trace_writer.hpp"

#include <sys/mman.h>

namespace tutti::trace {

TraceWriter::TraceWriter(const std::string& path, kernel::Rank ranks, bool keeps_copy) {
  if (!path.empty()) spool_.emplace(path);
  if (keeps_copy) copy_.emplace();
  packer_.emplace(ranks, [this](std::string_view bytes) {
    if (spool_) spool_->append(bytes);
    if (copy_) copy_->append(bytes);
  });
}

void TraceWriter::define(std::string_view line) {
  if (packer_) packer_->define(line);
}

void TraceWriter::add(kernel::Rank rank, std::string_view line) {
  if (packer_) packer_->add(rank, line);
  count_action();
}

void TraceWriter::add_burst(kernel::Rank rank, const BurstNumbers& numbers) {
  if (packer_) packer_->add_burst(rank, numbers);
  count_action();
}

void TraceWriter::count_action() {
  constexpr std::uint64_t most_actions_of_a_copy = 1 << 25;
  constexpr std::size_t most_memory_for_a_copy = 128 << 20;
  ++actions_;
  if (!copy_ || (actions_ <= most_actions_of_a_copy &&
                 copy_->size() + packer_->weight() <= most_memory_for_a_copy))
    return;
  copy_.reset();
  if (!spool_) packer_.reset();
}

void TraceWriter::publish() {
  if (packer_) packer_->finish();
  if (spool_) spool_->publish();
}

std::string TraceWriter::copy() const {
  const int file = copy_ ? memfd_create("trace", MFD_CLOEXEC) : -1;
  return file >= 0 && write_all(file, *copy_) ? fmt::format("/proc/self/fd/{}", file) : "";
}

}  // namespace tutti::trace
