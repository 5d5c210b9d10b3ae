#pragma once

#include <optional>
#include <string>
#include <vector>

#include "observe/traces/replayable/action.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {

// What the lines of one format mean.
class Dialect {
 public:
  virtual ~Dialect() = default;

  // Appends the actions of one of the rank's lines. Throws InputError.
  virtual void parse(kernel::Rank rank, Words words, std::vector<Action>& actions) = 0;

  // Whether requests follow SMPI's rules: naming one that is not pending does nothing, and those
  // that a rank leaves pending are waited for.
  virtual bool has_loose_requests() const = 0;

  // What the user should know of the lines so far; mostly empty.
  virtual std::string remark() const { return {}; }
};

}  // namespace tutti::trace
