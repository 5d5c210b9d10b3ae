#pragma once

// Loops that a team shares. Sections are such a loop too.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "api/openmp/settings.hpp"

namespace tutti::openmp {

struct Member;

// Iterations are numbered from 0. Their values wrap around, so one type serves for all of C's.
struct Loop {
  std::uint64_t start = 0;
  std::uint64_t stride = 1;
  std::uint64_t count = 0;
  std::uint64_t bound = 0;  // as the compiler has given it
  Schedule schedule;
  bool is_ordered = false;
  std::uint8_t guided_shares = 1;  // a guided chunk is what is left, over so many for each member

  std::uint64_t value(std::uint64_t iteration) const { return start + iteration * stride; }
};

struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

// What a team keeps of one construct.
struct Share {
  Loop loop;
  int left = 0;  // members that are done with it
  std::uint64_t next = 0;
  const Member* last_taker = nullptr;
  sim::Time taken_until = 0;  // the counter's cache line is on its way until then

  std::uint64_t turn = 0;                         // the iteration whose ordered section is next
  std::map<std::uint64_t, std::uint64_t> passed;  // later chunks that are done, by their first

  std::vector<std::uint64_t> extents;  // of a nest of loops with dependences between iterations
  std::vector<bool> posted;

  std::vector<std::max_align_t> memory;  // the compiler's own
  const std::uintptr_t* reductions = nullptr;
};

// How far a member has come.
struct Place {
  std::uint64_t shares = 0;  // that it has entered
  Share* share = nullptr;
  Share* nest = nullptr;
  Chunk chunk;  // what is left of it, as far as ordered sections tell
  std::uint64_t chunks = 0;
};

// What the loop of `schedule(runtime)` gets, given the compiler's default.
Schedule schedule_at_run_time(const Member& self, Schedule::Kind usual);

// A member's one chunk of a static schedule that gives no size.
Chunk even_chunk(std::uint64_t count, int member, int members);

Share& begin_loop(Member& self, const Loop& loop);
std::optional<Chunk> next_chunk(Member& self);
void end_loop(Member& self);

void begin_ordered(Member& self);
void end_ordered(Member& self);

// For `ordered(N)`. An iteration is given by its number in each loop of the nest; there is no wait
// for one outside the nest.
void begin_nest(Member& self, std::span<const std::uint64_t> extents);
void post_iteration(Member& self, std::span<const std::uint64_t> iteration);
void await_iteration(Member& self, std::span<const std::uint64_t> iteration);
void end_nest(Member& self);

}  // namespace tutti::openmp
