#include "api/openmp/loops.hpp"

#include <algorithm>
#include <utility>

#include "api/openmp/team.hpp"

namespace tutti::openmp {
namespace {

// All members meet the same constructs in the same order. The first to come prepares one.
Share& enter_share(Member& self, auto prepare) {
  Team& team = self.team;
  const std::uint64_t index = self.place.shares++ - team.first_share;
  if (index == team.shares.size()) prepare(team.shares.emplace_back());
  return team.shares[index];
}

void leave_share(Team& team, Share*& share) {
  if (share == nullptr) return;
  ++std::exchange(share, nullptr)->left;
  for (; !team.shares.empty() && team.shares.front().left == team.size; ++team.first_share)
    team.shares.pop_front();
}

Chunk static_chunk(Member& self, const Loop& loop) {
  const std::uint64_t round = self.place.chunks++;
  const std::uint64_t size = loop.schedule.chunk;
  if (size == 0) return round == 0 ? even_chunk(loop.count, self.number, self.team.size) : Chunk();
  const std::uint64_t index = round * self.team.size + self.number;
  if (loop.count == 0 || index > (loop.count - 1) / size) return {};
  return {index * size, index * size + std::min(size, loop.count - index * size)};
}

// The members count on one cache line, which goes to one of them at a time.
void fetch_counter(const Member& self, Share& share) {
  if (self.team.size == 1 || std::exchange(share.last_taker, &self) == &self) return;
  os::Threading& threading = self.threading();
  const sim::Time now = threading.clock();
  share.taken_until = std::max(share.taken_until, now) + threading.setup().line_transfer;
  threading.spend(share.taken_until - now);
}

Chunk dynamic_chunk(const Member& self, Share& share) {
  fetch_counter(self, share);
  const Loop& loop = share.loop;
  const std::uint64_t left = loop.count - share.next;
  std::uint64_t size = std::max<std::uint64_t>(loop.schedule.chunk, 1);
  if (loop.schedule.kind == Schedule::guided && left > 0)
    size = std::max(size, (left - 1) / (self.team.size * loop.guided_shares) + 1);
  const std::uint64_t first = share.next;
  return {first, share.next += std::min(size, left)};
}

// An iteration need not have an ordered section, so a chunk may be done before its turn has come.
void pass_turn(Member& self, std::uint64_t until) {
  Share& share = *self.place.share;
  const std::uint64_t first = std::exchange(self.place.chunk.first, until);
  if (first == until) return;
  if (first != share.turn) {
    share.passed.emplace(first, until);
    return;
  }
  share.turn = until;
  while (const auto later = share.passed.extract(share.turn))
    share.turn = later.mapped();
  if (until == self.place.chunk.end)
    self.threading().wake(&share, os::Threading::everyone, self.threading().setup().line_transfer);
}

std::optional<std::size_t> index_in(const Share& nest, std::span<const std::uint64_t> iteration) {
  std::size_t index = 0;
  for (std::size_t loop = 0; loop < nest.extents.size(); ++loop) {
    if (iteration[loop] >= nest.extents[loop]) return std::nullopt;
    index = index * nest.extents[loop] + iteration[loop];
  }
  return index;
}

// It is never read, and only names what a thread waits for.
const void* place_of(const Share& nest, std::size_t index) {
  return reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(&nest) ^ ~(index << 16));
}

}  // namespace

Schedule schedule_at_run_time(const Member& self, Schedule::Kind usual) {
  const Schedule& set = self.task->controls.schedule;
  return set.kind == Schedule::unset ? Schedule{usual} : set;
}

Chunk even_chunk(std::uint64_t count, int member, int members) {
  const auto start_of = [=](std::uint64_t index) {
    return count / members * index + std::min(index, count % members);
  };
  return {start_of(member), start_of(member + 1)};
}

Share& begin_loop(Member& self, const Loop& loop) {
  self.place.share = &enter_share(self, [&](Share& share) { share.loop = loop; });
  self.place.chunk = {};
  self.place.chunks = 0;
  return *self.place.share;
}

std::optional<Chunk> next_chunk(Member& self) {
  Share& share = *self.place.share;
  if (share.loop.is_ordered) pass_turn(self, self.place.chunk.end);
  const Schedule::Kind kind = share.loop.schedule.kind;
  const bool is_dynamic = kind == Schedule::dynamic || kind == Schedule::guided;
  const Chunk chunk = is_dynamic ? dynamic_chunk(self, share) : static_chunk(self, share.loop);
  self.place.chunk = chunk;
  return chunk.first < chunk.end ? std::optional(chunk) : std::nullopt;
}

void end_loop(Member& self) {
  leave_share(self.team, self.place.share);
}

void begin_ordered(Member& self) {
  const Share* const share = self.place.share;
  while (share != nullptr && share->loop.is_ordered && share->turn != self.place.chunk.first)
    self.threading().wait_on(share);
}

void end_ordered(Member& self) {
  const Share* const share = self.place.share;
  if (share != nullptr && share->loop.is_ordered) pass_turn(self, self.place.chunk.first + 1);
}

void begin_nest(Member& self, std::span<const std::uint64_t> extents) {
  self.place.nest = &enter_share(self, [&](Share& nest) {
    nest.extents.assign(extents.begin(), extents.end());
    std::size_t iterations = self.team.size > 1 ? 1 : 0;
    for (const std::uint64_t extent : extents)
      iterations *= extent;
    nest.posted.resize(iterations);
  });
}

void post_iteration(Member& self, std::span<const std::uint64_t> iteration) {
  Share& nest = *self.place.nest;
  const std::optional<std::size_t> index = index_in(nest, iteration);
  if (!index || nest.posted.empty()) return;
  nest.posted[*index] = true;
  self.threading().wake(place_of(nest, *index), os::Threading::everyone,
                        self.threading().setup().line_transfer);
}

void await_iteration(Member& self, std::span<const std::uint64_t> iteration) {
  const Share& nest = *self.place.nest;
  const std::optional<std::size_t> index = index_in(nest, iteration);
  while (index && !nest.posted.empty() && !nest.posted[*index])
    self.threading().wait_on(place_of(nest, *index));
}

void end_nest(Member& self) {
  leave_share(self.team, self.place.nest);
}

}  // namespace tutti::openmp
