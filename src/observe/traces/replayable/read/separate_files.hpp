#pragma once

#include <vector>

#include "observe/traces/replayable/read/lines.hpp"

namespace tutti::trace {

// A file for each rank. None stays open, as there may be more than a process may have.
class SeparateFiles final : public Lines {
 public:
  explicit SeparateFiles(std::vector<std::string> paths);

  kernel::Rank ranks() const override { return static_cast<kernel::Rank>(paths_.size()); }
  std::optional<Words> next(kernel::Rank rank) override;
  const std::string& file(kernel::Rank rank) const override { return paths_[rank]; }
  std::uint64_t line_number(kernel::Rank rank) const override { return cursors_[rank].line; }

 private:
  struct Cursor {
    std::string block;
    std::size_t used = 0;    // of the block
    std::size_t offset = 0;  // in the file, of the block's end
    bool is_last_block = false;
    std::uint64_t line = 0;
  };

  std::optional<std::string_view> read_line(kernel::Rank rank);
  bool is_for(kernel::Rank rank, Words& words) const;

  std::vector<std::string> paths_;
  std::vector<Cursor> cursors_;
  std::size_t block_bytes_;
};

}  // namespace tutti::trace
