#include "api/mpi/file/view.hpp"

#include <algorithm>

#include "api/mpi/error.hpp"
#include "api/mpi/file/run_order.hpp"

namespace tutti::mpi {
namespace {

void check_view_type(const Datatype& layout, const char* name, bool for_writing) {
  if (layout.size() == 0) return;
  if (layout.true_lower_bound() < 0) {
    fail(ErrorClass::io, "{} has the displacement {}: none may be negative", name,
         layout.true_lower_bound());
  }
  const RunOrder order = order_of_runs(layout.pattern());
  if (order == RunOrder::descending)
    fail(ErrorClass::io, "the displacements of {} decrease: they must be in order", name);
  if (order == RunOrder::overlapping && for_writing)
    fail(ErrorClass::io, "parts of {} overlap, which needs MPI_MODE_RDONLY", name);
}

}  // namespace

FileView::FileView(ViewSetting setting, RepresentationRef representation, bool for_writing)
    : setting_(std::move(setting)),
      representation_(std::move(representation)),
      tile_(layout_of(*setting_.filetype)) {
  const TypeRef etype = layout_of(*setting_.etype);
  etype_size_ = etype->size();
  if (etype_size_ == 0 ? tile_->size() != 0 : tile_->size() % etype_size_ != 0) {
    fail(ErrorClass::arg, "filetype holds {} bytes: it must be made of etypes, which hold {}",
         tile_->size(), etype_size_);
  }
  check_view_type(*etype, "etype", for_writing);
  check_view_type(*tile_, "filetype", for_writing);
}

TypeRef FileView::layout_of(const Datatype& type) const {
  return representation_ ? representation_->layout_of(type) : TypeRef(type);
}

std::int64_t FileView::etypes_in(const FileData& data) const {
  const std::int64_t bytes =
      representation_ ? representation_->items_of(data).in_file : data.type->bytes(data.count);
  if (bytes == 0 || tile_->size() == 0) return 0;
  if (bytes % etype_size_ != 0) {
    fail(ErrorClass::io, "the data take {} bytes: they must be whole etypes, which take {}", bytes,
         etype_size_);
  }
  return bytes / etype_size_;
}

std::int64_t FileView::byte_offset(std::int64_t offset) const {
  std::int64_t found = setting_.displacement;
  for_each_run(offset, 1, [&](std::int64_t at, std::int64_t /*bytes*/) {
    found = at;
    return false;
  });
  return found;
}

std::int64_t FileView::end_offset(std::int64_t file_size) const {
  const std::int64_t bytes = file_size - setting_.displacement;
  if (bytes <= 0 || tile_->size() == 0) return 0;
  const std::int64_t tiles = tile_->extent() > 0 ? bytes / tile_->extent() + 1 : 1;
  std::int64_t low = 0;
  for (std::int64_t high = tile_->bytes(tiles) / etype_size_; low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    if (byte_offset(middle) < file_size) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void FileView::for_each_run(std::int64_t offset, std::int64_t bytes, const Visit& visit) const {
  if (bytes == 0 || tile_->size() == 0) return;
  const std::int64_t skip = checked_product(offset, etype_size_);
  const std::int64_t tiles = (checked_sum(skip, bytes) - 1) / tile_->size() + 1;
  // No position in the walk overflows if the last one does not.
  checked_sum(setting_.displacement, tile_->shape().repeated(tiles, tile_->extent()).true_upper);

  walk(tile_->pattern(tiles), setting_.displacement, skip, [&](std::int64_t at, std::int64_t run) {
    run = std::min(run, bytes);
    bytes -= run;
    return visit(at, run) && bytes > 0;
  });
}

bool FileView::walk(const Pattern& pattern, std::int64_t base, std::int64_t skip,
                    const Visit& visit) const {
  for (std::int64_t i = skip / pattern.bytes; i < pattern.count; ++i) {
    std::int64_t within = std::exchange(skip, 0) % pattern.bytes;
    const std::int64_t item =
        base + pattern.offset + (pattern.places ? pattern.places[i] : i * pattern.stride);
    if (!pattern.parts && !visit(item + within, pattern.bytes - within)) return false;

    std::size_t part = 0;
    if (within > 0 && pattern.part_count > 1) {
      const std::vector<std::int64_t>& starts = starts_of_parts(pattern);
      part = std::ranges::upper_bound(starts, within) - starts.begin() - 1;
      within -= starts[part];
    }
    for (; part < pattern.part_count; ++part) {
      if (!walk(pattern.parts[part], item, std::exchange(within, 0), visit)) return false;
    }
  }
  return true;
}

// So that many small accesses through a long list do not each search it from its start.
const std::vector<std::int64_t>& FileView::starts_of_parts(const Pattern& pattern) const {
  std::vector<std::int64_t>& starts = starts_[pattern.parts];
  for (std::int64_t sum = 0; starts.size() < pattern.part_count;) {
    starts.push_back(sum);
    sum += pattern.parts[starts.size() - 1].total_bytes();
  }
  return starts;
}

}  // namespace tutti::mpi
