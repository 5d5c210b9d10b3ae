#pragma once

#include <functional>
#include <vector>

#include "observe/traces/replayable/read/lines.hpp"
#include "observe/traces/replayable/read/trace_file.hpp"

namespace tutti::trace {

// One file with the lines of all ranks, in any interleaving. It is scanned only as far as a rank
// needs, and what that passes over is remembered by its place.
class SharedFile final : public Lines {
 public:
  // Reads it once through. Lines that do not start with a digit go to `define`, if there is one.
  // That gives the number of ranks, as far as it is known; `ranks` is the same, or 0.
  SharedFile(std::string path, kernel::Rank ranks,
             const std::function<kernel::Rank(Words)>& define);

  kernel::Rank ranks() const override { return static_cast<kernel::Rank>(cursors_.size()); }
  std::optional<Words> next(kernel::Rank rank) override;
  const std::string& file(kernel::Rank /*rank*/) const override { return path_; }
  std::uint64_t line_number(kernel::Rank rank) const override { return cursors_[rank].line; }

 private:
  // Adjoining lines of one rank.
  struct Stretch {
    std::string_view text;
    std::uint64_t first_line = 0;
  };

  struct Cursor {
    std::vector<Stretch> found;
    std::size_t first = 0;  // the stretches before it have been given
    std::uint64_t lines_left = 0;
    std::uint64_t line = 0;
  };

  std::optional<kernel::Rank> take_owner(Words& words) const;
  void scan_line();

  const std::string path_;
  TraceFile file_;
  bool has_definitions_;
  kernel::Rank rank_limit_;
  std::string_view unscanned_;
  std::uint64_t scanned_lines_ = 0;
  std::vector<Cursor> cursors_;
};

}  // namespace tutti::trace
