#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/input_error.hpp"
#include "kernel/vocabulary.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {

// The lines of a trace, rank by rank. Little of them is in memory at any time.
class Lines {
 public:
  virtual ~Lines() = default;

  virtual kernel::Rank ranks() const = 0;

  // What follows the rank's number on its next line. It lasts until the next call.
  virtual std::optional<Words> next(kernel::Rank rank) = 0;

  // Of the line that the rank was last given.
  virtual const std::string& file(kernel::Rank rank) const = 0;
  virtual std::uint64_t line_number(kernel::Rank rank) const = 0;
};

// Gives the result of `read`, or its InputError with the place in front.
template <class Read>
auto at_line(const std::string& file, const std::uint64_t& line_number, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", file, line_number, error.what());
  }
}

// Removes the first line from `text`, and gives it without its line feed.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace tutti::trace
