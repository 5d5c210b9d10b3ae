#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "observe/traces/replayable/read/dialect.hpp"
#include "observe/traces/replayable/read/lines.hpp"

namespace tutti::trace {

// A time-independent trace, Tutti's or SMPI's, read as it is needed. All throw InputError.
class Trace {
 public:
  // `ranks` is the number that the user expects, or 0.
  Trace(const std::string& path, kernel::Rank ranks);

  kernel::Rank ranks() const { return lines_->ranks(); }
  const Dialect& dialect() const { return *dialect_; }

  // Nothing at the end of the rank's part.
  std::optional<Action> next(kernel::Rank rank);

  // "FILE:LINE" of the action that the rank was last given.
  std::string place(kernel::Rank rank) const;

 private:
  // Actions of one rank that have been read, each with its line.
  struct Backlog {
    std::vector<std::pair<Action, std::uint64_t>> actions;
    std::size_t given = 0;
    std::uint64_t line = 0;
    bool has_the_last = false;
  };

  bool read_more(kernel::Rank rank);
  std::vector<Name> awaited_next(kernel::Rank rank);
  void pin_source(kernel::Rank rank, action::Receive& receive);
  void open_own(const std::string& path);
  void open_smpi(std::vector<std::string> files, kernel::Rank ranks);

  std::unique_ptr<Dialect> dialect_;
  std::unique_ptr<Lines> lines_;
  std::vector<Backlog> backlogs_;
  std::vector<Action> parsed_;
};

}  // namespace tutti::trace
