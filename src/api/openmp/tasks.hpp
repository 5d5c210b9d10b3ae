#pragma once

// Tasks. Each stays with the member that has started it, as a tied one must.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "api/openmp/dependences.hpp"
#include "api/openmp/settings.hpp"

namespace tutti::openmp {

struct Member;

// A variable that tasks reduce into, and its copy for each member.
struct Reduction {
  void* shared = nullptr;
  void* original = nullptr;
  std::byte* copies = nullptr;
  std::size_t stride = 0;

  // Only for LLVM. GCC's code combines the copies itself.
  void (*combine)(void* shared, void* copy) = nullptr;
  void (*destroy)(void* copy) = nullptr;

  std::byte* copy_for(int member) const { return copies + stride * member; }
};

struct Group {
  Group* outer = nullptr;
  Member* owner = nullptr;
  std::int64_t tasks = 0;  // not complete
  std::vector<Reduction> reductions;
  void* copies = nullptr;  // of all those, where GCC has them in one block
};

struct Task {
  Controls controls;
  Member* runner = nullptr;
  Task* parent = nullptr;
  Task* interrupted = nullptr;  // what its runner goes on with afterwards
  Group* group = nullptr;       // the innermost
  void (*run)(Task&) = nullptr;
  void (*function)(void*) = nullptr;  // for `run` to use
  std::byte* data = nullptr;
  std::size_t size = 0;
  std::int64_t children = 0;    // deferred, and not complete
  std::int64_t references = 1;  // its own until it is complete, and one for each child that exists
  int depth = 0;
  int blockers = 0;
  std::uint32_t id = 0;  // given once it owns a lock
  bool is_final = false;
  bool is_deferred = false;
  bool destroys_data = false;  // these two are LLVM's
  bool has_another_part = false;
  std::unique_ptr<Dependences> accesses;
  std::shared_ptr<Predecessor> as_predecessor;
};

// A child of the running task. It must be handed to one of the next three functions.
Task& new_task(Member& self, std::size_t size, std::size_t alignment, bool is_final);
Task& task_with(const void* data);

// Runs it now, or leaves it to any member.
void submit(Member& self, Task& task, std::span<const Dependence> dependences, bool may_defer);

void discard(Task& task);

// Around a task whose code the caller runs itself.
void enter_task(Member& self, Task& task);
void leave_task(Member& self);

void await_children(Member& self);
void await_dependences(Member& self, std::span<const Dependence> dependences);
void yield_task(Member& self);

void begin_group(Member& self);
std::unique_ptr<Group> end_group(Member& self);

// The innermost that has this variable, or a copy at this address.
const Reduction* find_reduction(const Member& self, const void* address);

// Runs tasks until `is_done`, and waits if there are none. They are descendants of `ancestor`, or
// any if that is null. Whoever makes `is_done` true must rouse the member.
void work_until(Member& self, const Task* ancestor, const std::function<bool()>& is_done);
void rouse(Member& member, sim::Time delay);

// The end of a region, for a member that is not the first.
void help_until_dormant(void* member);

// The chunks of a taskloop, given the value of its `grainsize` or `num_tasks` clause, or 0.
struct Portions {
  Portions(const Member& self, std::uint64_t iterations, std::uint64_t wanted, bool is_grain,
           bool is_strict);

  std::uint64_t start_of(std::uint64_t task) const;

  std::uint64_t count;
  std::uint64_t tasks = 0;
  std::uint64_t strict_grain = 0;
};

}  // namespace tutti::openmp
