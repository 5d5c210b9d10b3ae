#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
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

inline std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::iscntrl(letter); }, '?');
  return text;
}

}  // namespace tutti::trace
