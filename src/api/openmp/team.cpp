#include "api/openmp/team.hpp"

#include <algorithm>
#include <bit>

namespace tutti::openmp {
namespace {

// Arrivals go up a binary tree, and the release comes down it. Each edge moves a cache line twice,
// to its writer and back to its reader.
sim::Time barrier_time(const Team& team) {
  const auto rounds = std::bit_width(static_cast<unsigned>(team.size - 1));
  return 4 * rounds * team.runtime.threading.setup().line_transfer;
}

Team& next_team(Worker& worker, Runtime& runtime) {
  if (worker.teams_in_use == worker.teams.size())
    worker.teams.push_back(std::make_unique<Team>(runtime));
  return *worker.teams[worker.teams_in_use++];
}

int size_of_team(const Member& parent, int wanted) {
  const Controls& controls = parent.task->controls;
  const Runtime& runtime = parent.team.runtime;
  if (parent.team.active_level >= controls.active_levels) return 1;
  int limit = runtime.settings.thread_limit;
  if (controls.is_dynamic) limit = std::min(limit, runtime.threading.setup().cores);
  return std::clamp(wanted > 0 ? wanted : controls.team_size, 1,
                    std::max(limit - runtime.busy_threads + 1, 1));
}

void add_member(Team& team) {
  Member& member = team.members.emplace_back(team, static_cast<int>(team.members.size()));
  member.thread = member.threading().new_thread(team.runtime.settings.stack_size);
  member.thread->attachment = std::make_shared<Worker>(Worker{.member = &member});
}

void take_place(Member& member, const Controls& controls) {
  member.implicit = {.controls = controls, .runner = &member};
  member.place = {};
  member.singles = 0;
  member.state = Member::State::busy;
}

void take_part(void* member) {
  Member& self = *static_cast<Member*>(member);
  run_outside_step(self, self.team.code, [&] { self.team.body(self.team.data); });
  help_until_dormant(&self);
}

}  // namespace

// A thread that no team has started is the only member of a team of its own.
Worker& attach_worker(os::Threading& threading) {
  if (!threading.attachment()) threading.attachment() = std::make_shared<Runtime>(threading);
  Runtime& runtime = *static_cast<Runtime*>(threading.attachment().get());
  const auto worker = std::make_shared<Worker>();
  threading.self().attachment = worker;
  worker->member = &next_team(*worker, runtime).members.front();
  take_place(*worker->member, runtime.settings.controls);
  return *worker;
}

Team& begin_region(Member& parent, void (*body)(void*), void* data, int size) {
  Runtime& runtime = parent.team.runtime;
  Worker& worker = worker_of(runtime.threading);
  Team& team = next_team(worker, runtime);
  team.size = size_of_team(parent, size);
  team.level = parent.team.level + 1;
  team.active_level = parent.team.active_level + (team.size > 1 ? 1 : 0);
  team.parent = &parent;
  team.body = body;
  team.data = data;
  team.code = reinterpret_cast<void*>(body);
  team.helpers = team.size - 1;
  team.resting = 0;
  team.singles = team.first_share = 0;
  team.shares.clear();
  runtime.busy_threads += team.helpers;
  worker.member = &team.members.front();

  Controls controls = parent.task->controls;
  if (team.level < std::ssize(runtime.settings.team_sizes))
    controls.team_size = runtime.settings.team_sizes[team.level];
  while (std::ssize(team.members) < team.size)
    add_member(team);
  runtime.threading.spend(barrier_time(team));
  for (int number = 0; number < team.size; ++number) {
    Member& member = team.members[number];
    take_place(member, controls);
    if (number > 0) runtime.threading.start(*member.thread, take_part, &member, 0);
  }
  return team;
}

void end_region(Member& first) {
  Team& team = first.team;
  work_until(first, nullptr, [&] { return team.helpers == 0 && team.tasks == 0; });
  first.threading().spend(barrier_time(team));
  team.runtime.busy_threads -= team.size - 1;
  Worker& worker = worker_of(first.threading());
  worker.member = team.parent;
  --worker.teams_in_use;
}

void barrier(Member& self) {
  Team& team = self.team;
  const std::uint64_t earlier = team.barriers;
  ++team.arrived;
  work_until(self, nullptr, [&] {
    return team.barriers != earlier || (team.arrived == team.size && team.tasks == 0);
  });
  if (team.barriers != earlier) return;
  ++team.barriers;
  team.arrived = 0;
  self.threading().spend(barrier_time(team));
  for (int number = 0; number < team.size; ++number)
    rouse(team.members[number], 0);
}

bool take_single(Member& self) {
  if (self.team.size > 1) self.threading().spend(self.threading().setup().line_transfer);
  if (self.singles++ != self.team.singles) return false;
  ++self.team.singles;
  return true;
}

}  // namespace tutti::openmp
