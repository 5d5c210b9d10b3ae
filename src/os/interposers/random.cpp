// Each rank has its own random number generators, which give what a process's would.

#include <array>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "os/fibers/process.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// Behind rand and random.
struct AdditiveGenerator {
  AdditiveGenerator() { initstate_r(1, table, sizeof first_table, &data); }

  random_data data{};
  std::array<std::int32_t, 32> first_table{};
  char* table = reinterpret_cast<char*>(first_table.data());
};

// It may have threads, and the C library's own generator has a lock for them.
bool is_whole_process() {
  return !is_away() && Process::of_running_rank() == nullptr;
}

template <class Number>
Number draw48(auto draw, auto... args) {
  Number number = 0;
  draw(args..., &callers_own<drand48_data>(), &number);
  return number;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER long random() noexcept {
  if (is_whole_process()) return TUTTI_REAL(random)();
  std::int32_t number = 0;
  random_r(&callers_own<AdditiveGenerator>().data, &number);
  return number;
}

TUTTI_INTERPOSER void srandom(unsigned seed) noexcept {
  if (is_whole_process()) return TUTTI_REAL(srandom)(seed);
  srandom_r(seed, &callers_own<AdditiveGenerator>().data);
}

TUTTI_INTERPOSER int rand() noexcept {
  return static_cast<int>(random());
}

TUTTI_INTERPOSER void srand(unsigned seed) noexcept {
  srandom(seed);
}

TUTTI_INTERPOSER char* initstate(unsigned seed, char* table, std::size_t size) noexcept {
  if (is_whole_process()) return TUTTI_REAL(initstate)(seed, table, size);
  auto& own = callers_own<AdditiveGenerator>();
  return initstate_r(seed, table, size, &own.data) == 0 ? std::exchange(own.table, table) : nullptr;
}

TUTTI_INTERPOSER char* setstate(char* table) noexcept {
  if (is_whole_process()) return TUTTI_REAL(setstate)(table);
  auto& own = callers_own<AdditiveGenerator>();
  return setstate_r(table, &own.data) == 0 ? std::exchange(own.table, table) : nullptr;
}

TUTTI_INTERPOSER double drand48() noexcept {
  return draw48<double>(drand48_r);
}

TUTTI_INTERPOSER long lrand48() noexcept {
  return draw48<long>(lrand48_r);
}

TUTTI_INTERPOSER long mrand48() noexcept {
  return draw48<long>(mrand48_r);
}

TUTTI_INTERPOSER double erand48(unsigned short state[3]) noexcept {
  return draw48<double>(erand48_r, state);
}

TUTTI_INTERPOSER long nrand48(unsigned short state[3]) noexcept {
  return draw48<long>(nrand48_r, state);
}

TUTTI_INTERPOSER long jrand48(unsigned short state[3]) noexcept {
  return draw48<long>(jrand48_r, state);
}

TUTTI_INTERPOSER void srand48(long seed) noexcept {
  srand48_r(seed, &callers_own<drand48_data>());
}

TUTTI_INTERPOSER unsigned short* seed48(unsigned short seed[3]) noexcept {
  auto& own = callers_own<drand48_data>();
  seed48_r(seed, &own);
  return own.__old_x;
}

TUTTI_INTERPOSER void lcong48(unsigned short parameters[7]) noexcept {
  lcong48_r(parameters, &callers_own<drand48_data>());
}
