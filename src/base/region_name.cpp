#include "base/region_name.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <string_view>

namespace tutti {
namespace {

constexpr std::size_t longest_region_name = 200;

// Linux copies a path in before it looks at the descriptor, and reports a bad address as such.
// The C library's function would not do: a sweep replaces it with one that reads the path itself.
bool is_readable_string(const char* text) {
  const int before = errno;
  const bool readable = syscall(SYS_faccessat, -1, text, F_OK) == 0 || errno != EFAULT;
  errno = before;
  return readable;
}

bool is_utf8(std::string_view text) {
  int expected = 0;
  for (const unsigned char byte : text) {
    const int leading_ones = std::countl_one(byte);
    if ((leading_ones == 1) != (expected > 0) || leading_ones > 4) return false;
    expected = leading_ones > 1 ? leading_ones - 1 : std::max(expected - 1, 0);
  }
  return expected == 0;
}

// Empty unless there is a line of text at that address.
std::string_view text_at(const char* address) {
  if (!address || !is_readable_string(address)) return {};
  const std::string_view text(address, strnlen(address, longest_region_name + 1));
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == '\x7f'; };
  const bool is_line = text.size() <= longest_region_name && std::ranges::none_of(text, is_control);
  return is_line && is_utf8(text) ? text : std::string_view();
}

}  // namespace

std::string_view region_name(int level, const char* maybe_name) {
  return level >= -1 && level <= 1 ? text_at(maybe_name) : std::string_view();
}

}  // namespace tutti
