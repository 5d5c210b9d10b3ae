#include "observe/traces/replayable/read/shared_file.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "kernel/kernel.hpp"

namespace tutti::trace {
namespace {

// So that a slip of the hand does not make millions of idle ranks.
kernel::Rank most_plausible_ranks(std::size_t file_bytes) {
  return static_cast<kernel::Rank>(std::clamp<std::size_t>(file_bytes, 4096, kernel::max_ranks));
}

}  // namespace

SharedFile::SharedFile(std::string path, kernel::Rank ranks,
                       const std::function<kernel::Rank(Words)>& define)
    : path_(std::move(path)),
      file_(path_),
      has_definitions_(define),
      rank_limit_(ranks > 0 ? ranks : most_plausible_ranks(file_.map().size())),
      unscanned_(without_byte_order_mark(file_.map())) {
  std::uint64_t number = 0;
  at_line(path_, number, [&] {
    for (std::string_view rest = unscanned_; !rest.empty();) {
      ++number;
      const std::string_view line = take_line(rest);
      file_.count_as_read(line.size());
      Words words(line);
      if (const std::optional<kernel::Rank> rank = take_owner(words)) {
        if (*rank >= std::ssize(cursors_)) cursors_.resize(*rank + 1);
        ++cursors_[*rank].lines_left;
      } else if (!words.empty()) {
        ranks = define(words);
        rank_limit_ = ranks;
      }
    }
  });
  if (ranks > 0) cursors_.resize(ranks);
}

std::optional<kernel::Rank> SharedFile::take_owner(Words& words) const {
  if (words.empty()) return std::nullopt;
  if (has_definitions_ && !std::isdigit(static_cast<unsigned char>(words.rest().front())))
    return std::nullopt;
  if (rank_limit_ == 0) throw InputError("the line 'ranks N' must come before any action");
  return words.take_integer("rank at the start of the line", 0, rank_limit_ - 1);
}

void SharedFile::scan_line() {
  const char* const start = unscanned_.data();
  Words words(take_line(unscanned_));
  const std::string_view line(start, unscanned_.data());
  ++scanned_lines_;
  file_.count_as_read(line.size());
  const std::optional<kernel::Rank> rank = take_owner(words);
  if (!rank || *rank >= ranks()) return;

  std::vector<Stretch>& found = cursors_[*rank].found;
  if (!found.empty() && found.back().text.end() == start)
    found.back().text = {found.back().text.begin(), line.end()};
  else
    found.push_back({line, scanned_lines_});
}

std::optional<Words> SharedFile::next(kernel::Rank rank) {
  Cursor& cursor = cursors_[rank];
  if (cursor.lines_left == 0) return std::nullopt;
  --cursor.lines_left;
  while (cursor.found.empty()) {
    if (unscanned_.empty()) throw InputError("{}: the trace has changed while it was read", path_);
    scan_line();
  }

  Stretch& stretch = cursor.found[cursor.first];
  cursor.line = stretch.first_line++;
  const std::string_view line = take_line(stretch.text);
  file_.count_as_read(line.size());
  if (stretch.text.empty() && 2 * ++cursor.first >= cursor.found.size()) {
    cursor.found.erase(cursor.found.begin(), cursor.found.begin() + cursor.first);
    cursor.first = 0;
  }
  Words words(line);
  words.take("rank");
  return words;
}

}  // namespace tutti::trace
