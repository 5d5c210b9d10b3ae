#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/spool.hpp"
#include "observe/traces/replayable/packed/packer.hpp"

namespace tutti::trace {

// Packs the lines of a trace into a file, a copy in memory, or both. A long trace has no copy.
class TraceWriter {
 public:
  // Without a path there is no file. Throws InputError.
  TraceWriter(const std::string& path, kernel::Rank ranks, bool keeps_copy);

  bool has_file() const { return spool_.has_value(); }
  bool is_writing() const { return packer_.has_value(); }
  std::uint64_t actions() const { return actions_; }

  void define(std::string_view line);
  void add(kernel::Rank rank, std::string_view line);
  void add_burst(kernel::Rank rank, const BurstNumbers& numbers);

  // Throws InputError.
  void publish();

  // After that: the path of the copy, which lasts as long as the process; empty if there is none.
  std::string copy() const;

 private:
  void count_action();

  std::optional<Spool> spool_;
  std::optional<std::string> copy_;
  std::optional<Packer> packer_;
  std::uint64_t actions_ = 0;
};

}  // namespace tutti::trace
