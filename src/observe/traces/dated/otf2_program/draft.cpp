#include "observe/traces/dated/otf2_program/draft.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace tutti::observe::otf2 {

Draft::Draft(int descriptor) {
  const off_t footer_at = lseek(descriptor, -static_cast<off_t>(sizeof footer_), SEEK_END);
  if (footer_at < 0 || read(descriptor, &footer_, sizeof footer_) != sizeof footer_ ||
      footer_.version != Footer::current_version)
    throw std::runtime_error("tutti-otf2 reads only what its own version of Tutti gives it");

  void* const content = mmap(nullptr, footer_at, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (content == MAP_FAILED) throw std::runtime_error(std::strerror(errno));
  std::span records(static_cast<Record*>(content), footer_.records);
  read_names(static_cast<const char*>(content) + records.size_bytes());

  constexpr std::size_t longest_run = 1 << 20;
  while (!records.empty()) {
    runs_.push_back(records.first(std::min(records.size(), longest_run)));
    std::ranges::stable_sort(runs_.back(), {}, &Record::rank);
    records = records.subspan(runs_.back().size());
  }
}

void Draft::read_names(const char* text) {
  for (kernel::Rank rank = 0; rank < footer_.ranks; ++rank, text += std::strlen(text) + 1)
    hosts_.push_back(text);
  for (std::uint32_t region = 0; region < footer_.regions; ++region, text += std::strlen(text) + 1)
    regions_.push_back({static_cast<State::Kind>(text[0] - '0'), text + 1});
}

void Draft::read_records(kernel::Rank rank, const std::function<void(const Record&)>& use) const {
  for (const std::span<Record> run : runs_) {
    auto record = std::ranges::lower_bound(run, rank, {}, &Record::rank);
    for (; record != run.end() && record->rank == rank; ++record)
      use(*record);
  }
}

}  // namespace tutti::observe::otf2
