#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "observe/traces/replayable/packed/block.hpp"
#include "observe/traces/replayable/read/trace_file.hpp"

namespace tutti::trace {

// A block with its lines apart. Its indices are those of lines, and each burst has its numbers.
struct OpenBlock {
  Block block;
  std::vector<std::string_view> lines;
};

// Whether a file that starts so is a packed trace, or leads to the parts of one.
bool is_packed(std::string_view text);

// The blocks of a packed trace, rank by rank. All throw InputError.
class PackedFile {
 public:
  // Reads the headers, and gives each definition to `define`. That gives the number of ranks, as
  // far as it is known.
  PackedFile(const std::string& path, const std::function<kernel::Rank(std::string_view)>& define);

  std::uint64_t actions() const { return actions_; }

  // False if the rank has no more.
  bool read_next(kernel::Rank rank, OpenBlock& open);

 private:
  struct Chain {
    std::vector<std::size_t> offsets;
    std::size_t given = 0;
  };

  BlockHeader header_at(std::size_t offset) const;
  Block block_at(std::size_t offset) const;
  [[noreturn]] void refuse(std::size_t offset, std::string_view reason) const;

  const std::string path_;
  TraceFile file_;
  std::vector<Chain> chains_;  // by rank
  std::uint64_t actions_ = 0;
};

}  // namespace tutti::trace
