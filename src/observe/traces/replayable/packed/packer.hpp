#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "observe/traces/replayable/packed/block.hpp"

namespace tutti::trace {

// Turns the lines of a trace into the bytes of a packed one. It holds at most a block of each rank.
class Packer {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  Packer(kernel::Rank ranks, Sink sink);

  void define(std::string_view line);
  void add(kernel::Rank rank, std::string_view line);
  void add_burst(kernel::Rank rank, const BurstNumbers& numbers);

  // For a caller that gives the sink blocks of its own.
  void flush_definitions();

  // Gives the sink all that is left, and the line `end`.
  void finish();

  // About the memory that it holds.
  std::size_t weight() const { return weight_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  struct Draft {
    Block block;
    std::unordered_map<std::string, std::uint16_t, Hash, std::equal_to<>> indices;
    std::size_t weight = 0;
  };

  Draft& draft_of(kernel::Rank rank);
  void flush(kernel::Rank rank);

  Sink sink_;
  std::size_t heaviest_;
  std::size_t weight_ = 0;
  Block definitions_;
  std::vector<std::unique_ptr<Draft>> drafts_;  // by rank
};

}  // namespace tutti::trace
