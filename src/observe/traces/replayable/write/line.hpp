#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace tutti::trace {

// A field that has its default value is left out.
inline void add_field(std::string& line, std::string_view key, std::int64_t value,
                      std::int64_t by_default) {
  if (value != by_default) fmt::format_to(std::back_inserter(line), " {}={}", key, value);
}

inline void add_flag(std::string& line, std::string_view word, bool holds) {
  if (holds) line.append(" ").append(word);
}

}  // namespace tutti::trace
