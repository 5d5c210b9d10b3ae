#pragma once

// With thousands of ranks, what a step needs has left the cache since it was last used. Asking for
// it a few steps early lets the misses overlap. Any address will do: nothing is read from it.

#include <cstddef>
#include <cstdint>

namespace tutti {

// Beyond this much, the processor sees by itself that a copy goes on.
inline constexpr std::uint64_t most_prefetched = 1024;

// GCC takes a function of nothing but __builtin_prefetch to do nothing, and drops its calls.
inline void prefetch_line(const void* address) {
  asm volatile("prefetcht0 (%0)" : : "r"(address));
}

inline void prefetch_bytes(const void* first, std::size_t bytes) {
  constexpr std::uintptr_t line = 64;
  const auto begin = reinterpret_cast<std::uintptr_t>(first);
  for (std::uintptr_t at = begin / line * line; at < begin + bytes; at += line)
    prefetch_line(reinterpret_cast<const void*>(at));
}

template <class T>
void prefetch(const T& object) {
  constexpr std::size_t line = 64;
  const auto* first = reinterpret_cast<const char*>(&object);
  for (std::size_t offset = 0; offset < sizeof(T) - 1; offset += line)
    prefetch_line(first + offset);
  prefetch_line(first + sizeof(T) - 1);
}

}  // namespace tutti
