#pragma once

#include <cstdint>

namespace tutti {

// Folded memory is many addresses on the same few pages, so that what it holds means nothing and
// need not be copied. It has the same addresses in every process.
inline constexpr std::uint64_t folded_begin = 0x3000'0000'0000;
inline constexpr std::uint64_t folded_bytes = std::uint64_t{1} << 38;

constexpr bool is_folded(std::uint64_t address) {
  return address - folded_begin < folded_bytes;
}

}  // namespace tutti
