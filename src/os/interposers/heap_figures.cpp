// mallinfo walks the free blocks of all ranks on fibers. If each of them asks, that takes a time
// that grows with the square of their number, and each would be charged for it.

#include <malloc.h>

#include <cstdint>

#include "os/heap.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// A reading that was slow serves again, until a hundred times as long has passed.
template <class Figures>
Figures recent_figures(Figures (*read)()) {
  if (!heap_is_prepared) return read();
  static Figures last{};
  static std::uint64_t good_until = 0;
  const std::uint64_t start = __builtin_ia32_rdtsc();
  if (start < good_until) return last;
  last = read();
  constexpr std::uint64_t slow_cycles = 1'000'000;
  const std::uint64_t cycles = __builtin_ia32_rdtsc() - start;
  // One slow reading may only have been interrupted.
  static int slow_in_a_row = 0;
  slow_in_a_row = cycles > slow_cycles ? slow_in_a_row + 1 : 0;
  if (slow_in_a_row > 2) good_until = start + 100 * cycles;
  return last;
}

}  // namespace
}  // namespace tutti::os

// The first is deprecated, and each has the name of its result's type.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wshadow"

TUTTI_INTERPOSER struct mallinfo mallinfo() noexcept {
  return tutti::os::recent_figures(TUTTI_REAL(mallinfo));
}

#if __GLIBC_PREREQ(2, 33)
TUTTI_INTERPOSER struct mallinfo2 mallinfo2() noexcept {
  return tutti::os::recent_figures(TUTTI_REAL(mallinfo2));
}
#endif

#pragma GCC diagnostic pop
