#include "api/mpi/file/transfer.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace tutti::mpi {
namespace {

struct FileRun {
  std::int64_t at;
  std::int64_t bytes;

  std::int64_t end() const { return at + bytes; }
};

// Runs that lie close together are read or written in one piece, holes and all. No other rank runs
// meanwhile, so the holes need no lock.
using RunBatch = std::span<const FileRun>;
constexpr std::int64_t widest_hole = 4 << 10;
constexpr std::int64_t longest_batch = 1 << 20;

// move(batch) gives whether to go on.
template <class Move>
void for_each_batch(const FileView& view, std::int64_t offset, std::int64_t bytes, Move move) {
  std::vector<FileRun> batch;
  bool going = true;
  view.for_each_run(offset, bytes, [&](std::int64_t at, std::int64_t length) {
    const std::int64_t hole = batch.empty() ? 0 : at - batch.back().end();
    if (!batch.empty() &&
        (hole < 0 || hole > widest_hole || at + length - batch.front().at > longest_batch)) {
      going = move(batch);
      batch.clear();
    }
    batch.push_back({at, length});
    return going;
  });
  if (going && !batch.empty()) move(batch);
}

std::int64_t read_packed(const FileView& view, RealFile& file, std::int64_t offset, std::byte* to,
                         std::int64_t bytes) {
  std::byte* next = to;
  std::vector<std::byte> piece;
  for_each_batch(view, offset, bytes, [&](RunBatch batch) {
    const FileRun all{batch.front().at, batch.back().end() - batch.front().at};
    if (batch.size() == 1) {
      const std::int64_t got = file.read(all.at, {next, next + all.bytes});
      next += got;
      return got == all.bytes;
    }
    piece.resize(all.bytes);
    const std::int64_t end = all.at + file.read(all.at, piece);
    for (const FileRun& run : batch) {
      const std::int64_t got = std::clamp<std::int64_t>(end - run.at, 0, run.bytes);
      next = std::copy_n(&piece[run.at - all.at], got, next);
    }
    return end == all.end();
  });
  return next - to;
}

std::int64_t write_packed(const FileView& view, RealFile& file, std::int64_t offset,
                          const std::byte* from, std::int64_t bytes) {
  const std::byte* next = from;
  const auto take = [&](const FileRun& run) {
    return std::span(std::exchange(next, next + run.bytes), run.bytes);
  };
  std::vector<std::byte> piece;
  for_each_batch(view, offset, bytes, [&](RunBatch batch) {
    if (batch.size() == 1 || !file.is_readable()) {
      for (const FileRun& run : batch)
        file.write(run.at, take(run));
      return true;
    }
    const std::int64_t start = batch.front().at;
    piece.assign(batch.back().end() - start, std::byte{});
    file.read(start, piece);
    for (const FileRun& run : batch)
      std::ranges::copy(take(run), &piece[run.at - start]);
    file.write(start, piece);
    return true;
  });
  return next - from;
}

Items unconverted(std::int64_t bytes) {
  return {.in_memory = bytes, .in_file = bytes};
}

}  // namespace

Items read_through(const FileView& view, RealFile& file, std::int64_t offset,
                   const FileData& data) {
  if (const RepresentationRef& representation = view.representation()) {
    std::vector<std::byte> stored(representation->items_of(data).in_file);
    const std::int64_t got = read_packed(view, file, offset, stored.data(), std::ssize(stored));
    const Items items = representation->items_of(data, got);
    if (items.count > 0) representation->decode(stored.data(), items, data);
    return items;
  }
  const std::int64_t bytes = data.type->bytes(data.count);
  if (const auto start = data.type->offset_if_in_one_piece(data.count))
    return unconverted(read_packed(view, file, offset, displaced(data.buffer, *start), bytes));

  const auto packed = std::make_unique_for_overwrite<std::byte[]>(bytes);
  const std::int64_t got = read_packed(view, file, offset, packed.get(), bytes);
  data.type->unpack(packed.get(), got, data.buffer, data.count);
  return unconverted(got);
}

Items write_through(const FileView& view, RealFile& file, std::int64_t offset,
                    const FileData& data) {
  if (const RepresentationRef& representation = view.representation()) {
    const Items all = representation->items_of(data);
    std::vector<std::byte> stored(all.in_file);
    if (all.count > 0) representation->encode(data, all, stored.data());
    return write_packed(view, file, offset, stored.data(), all.in_file) > 0 ? all : Items();
  }
  const std::int64_t bytes = data.type->bytes(data.count);
  if (const auto start = data.type->offset_if_in_one_piece(data.count))
    return unconverted(write_packed(view, file, offset, displaced(data.buffer, *start), bytes));

  const auto packed = std::make_unique_for_overwrite<std::byte[]>(bytes);
  data.type->pack(data.buffer, data.count, packed.get());
  return unconverted(write_packed(view, file, offset, packed.get(), bytes));
}

}  // namespace tutti::mpi
