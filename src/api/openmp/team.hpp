#pragma once

// Teams and their members. Every function of this runtime's core is for use within a step.

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "api/openmp/loops.hpp"
#include "api/openmp/settings.hpp"
#include "api/openmp/tasks.hpp"
#include "os/threads/threading.hpp"

namespace tutti::openmp {

struct Team;

// What all the threads of a rank have in common.
struct Runtime {
  explicit Runtime(os::Threading& rank) : threading(rank), settings(rank.setup()) {}

  os::Threading& threading;
  const Settings settings;
  int busy_threads = 1;
  std::uint32_t last_task_id = 0;
  std::uint32_t critical_lock = 0;  // of the sections with no name
  std::uint32_t atomic_lock = 0;
};

// A thread's place in one team.
struct Member {
  Member(Team& of, int index) : team(of), number(index) {}

  os::Threading& threading() const;

  Team& team;
  const int number;
  Task implicit;
  Task* task = &implicit;  // the one that it runs now
  Place place;
  std::uint64_t singles = 0;
  std::unique_ptr<os::Threading::Handle> thread;  // null for the first member

  // A dormant member has come to the region's end, and is started again if there are tasks.
  enum class State : std::uint8_t { busy, idle, dormant };
  State state = State::busy;
  const Task* takes_from = nullptr;  // while idle, only descendants of this; any if null
};

struct Team {
  explicit Team(Runtime& of) : runtime(of) { members.emplace_back(*this, 0); }

  Runtime& runtime;
  std::deque<Member> members;  // may have more than `size`, from earlier regions
  int size = 1;
  int level = 0;
  int active_level = 0;
  Member* parent = nullptr;
  void (*body)(void*) = nullptr;
  void* data = nullptr;
  const void* code = nullptr;  // the program's function, which `body` is or calls

  int helpers = 0;  // members but the first that are not dormant
  int resting = 0;  // those that are idle or dormant
  int arrived = 0;
  std::uint64_t barriers = 0;
  std::uint64_t singles = 0;
  void* copied = nullptr;  // for copyprivate

  std::deque<Share> shares;  // those that some member has not left yet
  std::uint64_t first_share = 0;

  std::deque<Task*> ready;
  std::int64_t tasks = 0;  // deferred, and not complete
};

inline os::Threading& Member::threading() const {
  return team.runtime.threading;
}

// What a thread keeps from one region to the next. It keeps the teams that it has led too, so that
// their threads' threadprivate variables last.
struct Worker {
  Member* member = nullptr;  // of its innermost team
  std::vector<std::unique_ptr<Team>> teams;
  std::size_t teams_in_use = 0;
  int next_team_size = 0;  // LLVM's num_threads clause
};

Worker& attach_worker(os::Threading& threading);

inline Worker& worker_of(os::Threading& threading) {
  auto* const known = static_cast<Worker*>(threading.self().attachment.get());
  return known != nullptr ? *known : attach_worker(threading);
}

// It needs no step.
inline Member& running_member() {
  return *worker_of(*tutti_threading()).member;
}

// The caller becomes the first member, and must run `body` itself before `end_region`. The others
// start once it has left the step, or waits. `size` is 0 if the program has not asked for one.
Team& begin_region(Member& parent, void (*body)(void*), void* data, int size);
void end_region(Member& first);

void barrier(Member& self);

// True for the member that comes first.
bool take_single(Member& self);

// Runs the program's code from within a step. `code` stands for the place where that ends.
void run_outside_step(const Member& self, const void* code, auto run) {
  self.threading().end_step();
  run();
  self.threading().begin_step(code);
}

}  // namespace tutti::openmp
