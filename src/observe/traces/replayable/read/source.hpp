#pragma once

#include <memory>
#include <string>
#include <vector>

#include "observe/traces/replayable/read/dialect.hpp"
#include "observe/traces/replayable/read/lines.hpp"

namespace tutti::trace {

struct NumberedAction {
  Action action;
  std::uint64_t number = 0;  // of its line in a text, or among its rank's actions
};

// The actions of a trace as they stand in its files, rank by rank.
class Source {
 public:
  virtual ~Source() = default;

  // Appends at least one, unless the rank has no more. Throws InputError.
  virtual bool read(kernel::Rank rank, std::vector<NumberedAction>& actions) = 0;

  // Such as "FILE:LINE".
  virtual std::string place(kernel::Rank rank, std::uint64_t number) const = 0;
};

// The dialect must outlive it.
std::unique_ptr<Source> text_source(std::unique_ptr<Lines> lines, Dialect& dialect);

}  // namespace tutti::trace
