#include "os/measuring/core_probes.hpp"

#include <emmintrin.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "os/memory.hpp"
#include "os/real.hpp"
#include "os/stopwatch.hpp"

namespace tutti::os {
namespace {

// The quicker of two runs, since the first may find the code cold or be interrupted.
double ticks_of(void (*kernel)()) {
  std::int64_t least = sim::never;
  for (int run = 0; run < 2; ++run) {
    _mm_lfence();
    const std::int64_t start = Stopwatch::ticks();
    _mm_lfence();
    kernel();
    _mm_lfence();
    least = std::min(least, Stopwatch::ticks() - start);
  }
  return static_cast<double>(std::max<std::int64_t>(least, 1));
}

// Two threads of a core take turns at its front end, even while one of them waits for memory.
void fill_the_front_end() {
  asm volatile(R"(
      mov $120, %%ecx
      .p2align 6
  1:  .rept 46
      nopl (%%rax)
      .endr
      dec %%ecx
      jnz 1b)" ::
                   : "rcx", "cc");
}

void multiply_in_a_chain() {
  asm volatile(R"(
      mov $75, %%ecx
      .p2align 6
  1:  .rept 4
      imul %%rax, %%rax
      .endr
      dec %%ecx
      jnz 1b)" ::
                   : "rax", "rcx", "cc");
}

}  // namespace

double probe_crowding() {
  return ticks_of(fill_the_front_end) / ticks_of(multiply_in_a_chain);
}

// It adds two arrays into a third, after they have been flushed from the caches.
double probe_stream_rate() {
  constexpr std::size_t length = 48 << 10;
  std::vector<double> arrays(3 * length);
  double* const sum = arrays.data();
  double least = 1;
  for (int run = 0; run < 5; ++run) {
    for (std::size_t i = 0; i < arrays.size(); i += cache_line_size / sizeof(double))
      _mm_clflush(sum + i);
    _mm_mfence();
    const double start = real_seconds();
    for (std::size_t i = 0; i < length; i += 2)
      _mm_storeu_pd(sum + i, _mm_loadu_pd(sum + length + i) + _mm_loadu_pd(sum + 2 * length + i));
    asm volatile("" : : "r"(sum) : "memory");
    least = std::min(least, real_seconds() - start);
  }
  return static_cast<double>(arrays.size() * sizeof(double)) / least;
}

PageFaults count_page_faults() {
  rusage usage{};
  TUTTI_REAL(getrusage)(RUSAGE_THREAD, &usage);
  return {usage.ru_minflt, usage.ru_maxrss};
}

// A larger one is shared by many cores, and one of them cannot keep more.
std::uint64_t last_level_cache() {
  return std::clamp(sysconf(_SC_LEVEL3_CACHE_SIZE), 4L << 20, 32L << 20);
}

}  // namespace tutti::os
