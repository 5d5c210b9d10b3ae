#include "api/openmp/tasks.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "api/openmp/team.hpp"

namespace tutti::openmp {
namespace {

// With more for each member, a new task runs at once. So a loop that makes tasks needs little
// memory.
constexpr std::int64_t most_waiting_tasks = 64;

sim::Time line_transfer(const Member& self) {
  return self.threading().setup().line_transfer;
}

bool descends_from(const Task* task, const Task* ancestor) {
  while (ancestor != nullptr && task->depth > ancestor->depth)
    task = task->parent;
  return ancestor == nullptr || task == ancestor;
}

void start_or_rouse(Member& member, sim::Time delay) {
  if (member.state != Member::State::dormant) return rouse(member, delay);
  member.state = Member::State::busy;
  --member.team.resting;
  ++member.team.helpers;
  member.threading().start(*member.thread, help_until_dormant, &member, delay);
}

void offer(Team& team, const Task& task) {
  for (int number = 0; number < team.size && team.resting > 0; ++number) {
    Member& member = team.members[number];
    if (member.state != Member::State::busy && descends_from(&task, member.takes_from))
      return start_or_rouse(member, line_transfer(member));
  }
}

void make_ready(Team& team, Task& task) {
  team.ready.push_back(&task);
  offer(team, task);
}

// One that waits for its own tasks takes the newest, and any other the oldest, which is the
// largest.
Task* take_task(Team& team, const Task* ancestor) {
  if (team.ready.empty()) return nullptr;
  const auto newest = std::find_if(team.ready.rbegin(), team.ready.rend(),
                                   [=](const Task* task) { return descends_from(task, ancestor); });
  if (newest == team.ready.rend()) return nullptr;
  const auto place = ancestor == nullptr ? team.ready.begin() : std::prev(newest.base());
  Task* const task = *place;
  team.ready.erase(place);
  return task;
}

void run_task(Member& self, Task& task) {
  if (task.is_deferred) self.threading().spend(line_transfer(self));
  enter_task(self, task);
  run_outside_step(self, reinterpret_cast<void*>(task.function), [&] { task.run(task); });
  leave_task(self);
}

void release_successors(Member& self, Predecessor& done) {
  done.is_complete = true;
  for (Task* const next : std::exchange(done.successors, {})) {
    if (--next->blockers > 0) continue;
    if (next->is_deferred)
      make_ready(self.team, *next);
    else
      rouse(*next->runner, line_transfer(self));
  }
}

void complete_deferred(Member& self, Task& task) {
  if (task.as_predecessor) release_successors(self, *task.as_predecessor);
  --self.team.tasks;
  if (--task.parent->children == 0 && task.parent->runner != nullptr)
    rouse(*task.parent->runner, line_transfer(self));
  if (task.group != nullptr && --task.group->tasks == 0 && task.group->owner != nullptr)
    rouse(*task.group->owner, line_transfer(self));
}

}  // namespace

// Its data follow it in one block, after a pointer back to it.
Task& new_task(Member& self, std::size_t size, std::size_t alignment, bool is_final) {
  alignment = std::max(alignment, alignof(Task*));
  std::size_t room = size + alignment;
  auto* const block = static_cast<std::byte*>(::operator new(sizeof(Task) + sizeof(void*) + room));
  void* data = block + sizeof(Task) + sizeof(void*);
  std::align(alignment, size, data, room);

  Task& parent = *self.task;
  ++parent.references;
  auto* const task = new (block) Task{.controls = parent.controls,
                                      .parent = &parent,
                                      .group = parent.group,
                                      .data = static_cast<std::byte*>(data),
                                      .size = size,
                                      .depth = parent.depth + 1,
                                      .is_final = is_final || parent.is_final};
  static_cast<Task**>(data)[-1] = task;
  return *task;
}

Task& task_with(const void* data) {
  return *static_cast<Task* const*>(data)[-1];
}

// An implicit task never gives up its own reference.
void discard(Task& task) {
  for (Task* next = &task; --next->references == 0;) {
    Task* const gone = std::exchange(next, next->parent);
    std::destroy_at(gone);
    ::operator delete(gone);
  }
}

void submit(Member& self, Task& task, std::span<const Dependence> dependences, bool may_defer) {
  Team& team = self.team;
  Task& parent = *self.task;
  if (!may_defer || parent.is_final || team.size == 1) {
    await_dependences(self, dependences);
    return run_task(self, task);
  }
  if (!dependences.empty()) {
    if (!parent.accesses) parent.accesses = std::make_unique<Dependences>();
    parent.accesses->block(task, dependences);
  }
  const bool is_crowded = std::ssize(team.ready) >= most_waiting_tasks * team.size;
  if (is_crowded && task.blockers == 0) return run_task(self, task);

  if (!dependences.empty()) parent.accesses->record(task, dependences);
  task.is_deferred = true;
  ++team.tasks;
  ++parent.children;
  if (task.group != nullptr) ++task.group->tasks;
  self.threading().spend(line_transfer(self));
  if (task.blockers == 0) make_ready(team, task);
}

void enter_task(Member& self, Task& task) {
  task.runner = &self;
  task.interrupted = std::exchange(self.task, &task);
}

void leave_task(Member& self) {
  Task& task = *std::exchange(self.task, self.task->interrupted);
  task.runner = nullptr;
  task.accesses.reset();
  if (task.is_deferred) complete_deferred(self, task);
  discard(task);
}

void await_children(Member& self) {
  Task& task = *self.task;
  work_until(self, &task, [&] { return task.children == 0; });
  task.accesses.reset();
}

void await_dependences(Member& self, std::span<const Dependence> dependences) {
  if (dependences.empty() || !self.task->accesses) return;
  Task waiter{.runner = &self};
  self.task->accesses->block(waiter, dependences);
  work_until(self, self.task, [&] { return waiter.blockers == 0; });
}

void yield_task(Member& self) {
  if (Task* const task = take_task(self.team, self.task))
    run_task(self, *task);
  else
    self.threading().spin();
}

void begin_group(Member& self) {
  self.task->group = new Group{.outer = self.task->group, .owner = &self};
}

std::unique_ptr<Group> end_group(Member& self) {
  std::unique_ptr<Group> group(self.task->group);
  work_until(self, self.task, [&] { return group->tasks == 0; });
  self.task->group = group->outer;
  return group;
}

const Reduction* find_reduction(const Member& self, const void* address) {
  for (const Group* group = self.task->group; group != nullptr; group = group->outer) {
    for (const Reduction& each : group->reductions) {
      const auto offset =
          reinterpret_cast<std::size_t>(address) - reinterpret_cast<std::size_t>(each.copies);
      const bool is_copy = offset < each.stride * self.team.size && offset % each.stride == 0;
      if (is_copy || address == each.shared || address == each.original) return &each;
    }
  }
  return nullptr;
}

void work_until(Member& self, const Task* ancestor, const std::function<bool()>& is_done) {
  Team& team = self.team;
  bool was_roused = false;
  while (!is_done()) {
    Task* const task = take_task(team, ancestor);
    was_roused = task == nullptr;
    if (task != nullptr) {
      run_task(self, *task);
      continue;
    }
    self.state = Member::State::idle;
    self.takes_from = ancestor;
    ++team.resting;
    while (self.state == Member::State::idle)
      self.threading().wait_on(&self);
  }
  // It may have been roused for a task that it now leaves to others.
  for (std::size_t index = 0; was_roused && index < team.ready.size() && team.resting > 0; ++index)
    offer(team, *team.ready[index]);
}

void rouse(Member& member, sim::Time delay) {
  if (member.state != Member::State::idle) return;
  member.state = Member::State::busy;
  --member.team.resting;
  member.threading().wake(&member, 1, delay);
}

void help_until_dormant(void* member) {
  Member& self = *static_cast<Member*>(member);
  Team& team = self.team;
  while (Task* const task = take_task(team, nullptr))
    run_task(self, *task);
  self.state = Member::State::dormant;
  self.takes_from = nullptr;
  ++team.resting;
  if (--team.helpers == 0) rouse(team.members.front(), 0);
}

Portions::Portions(const Member& self, std::uint64_t iterations, std::uint64_t wanted,
                   bool is_grain, bool is_strict)
    : count(iterations) {
  if (count == 0) return;
  if (wanted == 0) {
    tasks = self.team.size;
  } else if (!is_grain) {
    tasks = wanted;
  } else if (is_strict) {
    strict_grain = wanted;
    tasks = (count - 1) / wanted + 1;
  } else {
    tasks = count / wanted;
  }
  tasks = std::clamp<std::uint64_t>(tasks, 1, count);
}

std::uint64_t Portions::start_of(std::uint64_t task) const {
  if (task == tasks) return count;
  if (strict_grain > 0) return task * strict_grain;
  return count / tasks * task + std::min(task, count % tasks);
}

}  // namespace tutti::openmp
