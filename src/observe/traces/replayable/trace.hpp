#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "observe/traces/replayable/read/own_dialect.hpp"
#include "observe/traces/replayable/read/source.hpp"
#include "observe/traces/replayable/recorded.hpp"

namespace tutti::trace {

// A time-independent trace, Tutti's or SMPI's, read as it is needed. All throw InputError.
class Trace {
 public:
  // `ranks` is the number that the user expects, or 0.
  Trace(const std::string& path, kernel::Rank ranks);

  kernel::Rank ranks() const { return static_cast<kernel::Rank>(backlogs_.size()); }
  const Dialect& dialect() const { return *dialect_; }
  const Definitions& definitions() const;
  const Recorded& recorded() const { return recorded_; }

  // Nothing if the trace does not say.
  const std::optional<Course>& course() const { return definitions().course(); }

  // Null at the end of the rank's part. It lasts until the rank is given another.
  const Action* next(kernel::Rank rank);

  // Such as "FILE:LINE", of the action that the rank was last given.
  std::string place(kernel::Rank rank) const;

 private:
  // Actions of one rank that have been read.
  struct Backlog {
    NumberedAction current;
    std::vector<NumberedAction> actions;
    std::size_t given = 0;
    std::int64_t wildcards = 0;  // among those given
  };

  void open_packed(const std::string& path);
  void open_own(const std::string& path);
  void open_smpi(std::vector<std::string> files, kernel::Rank ranks);
  void adopt(std::unique_ptr<OwnDialect> dialect);
  bool look_ahead(kernel::Rank rank, auto visit);

  // Each adds what other lines say of the action.
  void fill_in(kernel::Rank rank, action::WaitForAll& all);
  void fill_in(kernel::Rank rank, action::Receive& receive);
  void fill_in(kernel::Rank rank, action::Collective& collective);
  void fill_in(kernel::Rank rank, action::Join& join);
  void fill_in(kernel::Rank rank, action::Deferred& deferred);
  static void fill_in(kernel::Rank /*rank*/, const auto& /*action*/) {}

  Recorded recorded_;
  std::unique_ptr<Dialect> dialect_;
  const Definitions* definitions_ = nullptr;  // in the dialect; SMPI's has none
  std::unique_ptr<Source> source_;
  std::vector<Backlog> backlogs_;
  std::map<std::pair<kernel::Rank, kernel::ContextId>, std::int64_t> sequences_;  // the next
};

}  // namespace tutti::trace
