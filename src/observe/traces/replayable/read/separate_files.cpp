#include "observe/traces/replayable/read/separate_files.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "observe/traces/replayable/read/trace_file.hpp"

namespace tutti::trace {
namespace {

constexpr std::size_t all_blocks_bytes = 32 << 20;
constexpr std::size_t longest_line = 64 << 20;

}  // namespace

SeparateFiles::SeparateFiles(std::vector<std::string> paths)
    : paths_(std::move(paths)),
      cursors_(paths_.size()),
      block_bytes_(std::clamp<std::size_t>(all_blocks_bytes / paths_.size(), 1 << 10, 32 << 10)) {}

std::optional<std::string_view> SeparateFiles::read_line(kernel::Rank rank) {
  Cursor& cursor = cursors_[rank];
  while (!cursor.is_last_block && cursor.block.find('\n', cursor.used) == std::string::npos) {
    cursor.block.erase(0, std::exchange(cursor.used, 0));
    if (cursor.block.size() >= longest_line) {
      throw InputError("{}:{}: a line may have at most {} MiB", paths_[rank], cursor.line + 1,
                       longest_line >> 20);
    }
    const std::size_t wanted = std::max(block_bytes_, cursor.block.size());
    const std::size_t got = TraceFile(paths_[rank]).read(cursor.offset, wanted, cursor.block);
    cursor.offset += got;
    cursor.is_last_block = got < wanted;
  }
  std::string_view rest = std::string_view(cursor.block).substr(cursor.used);
  if (rest.empty()) return std::nullopt;
  const std::string_view line = take_line(rest);
  cursor.used = cursor.block.size() - rest.size();
  return ++cursor.line == 1 ? without_byte_order_mark(line) : line;
}

// A list may give one file to several ranks.
bool SeparateFiles::is_for(kernel::Rank rank, Words& words) const {
  if (words.empty()) return false;
  const std::int64_t owner = words.take_integer("rank at the start of the line", 0, ranks() - 1);
  if (owner == rank || paths_[owner] == paths_[rank]) return owner == rank;
  throw InputError(
      "this line is for rank {}, but the list gives the file to rank {}; put the list "
      "in the order of the ranks",
      owner, rank);
}

std::optional<Words> SeparateFiles::next(kernel::Rank rank) {
  while (const std::optional<std::string_view> line = read_line(rank)) {
    const auto own_words = at_line(paths_[rank], cursors_[rank].line, [&] {
      Words words(*line);
      return is_for(rank, words) ? std::optional(words) : std::nullopt;
    });
    if (own_words) return own_words;
  }
  return std::nullopt;
}

}  // namespace tutti::trace
