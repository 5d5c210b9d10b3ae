#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace tutti::openmp {

struct Task;

// `mutexinoutset` and `inoutset` count as writing, which keeps an order that they allow.
struct Dependence {
  const void* address = nullptr;  // null for omp_all_memory
  bool writes = false;
};

// What is known of a task with dependences, also once it is gone.
struct Predecessor {
  bool is_complete = false;
  std::vector<Task*> successors;
};

// The latest accesses of one task's children.
class Dependences {
 public:
  // Makes the task a successor of those that it must wait for, and counts them as its blockers.
  void block(Task& task, std::span<const Dependence> dependences);

  // Later tasks will wait for this one.
  void record(Task& task, std::span<const Dependence> dependences);

 private:
  struct Accesses {
    std::shared_ptr<Predecessor> writer;
    std::vector<std::shared_ptr<Predecessor>> readers;  // since that
  };

  void for_each_access(std::span<const Dependence> dependences, auto visit);

  std::unordered_map<const void*, Accesses> by_address_;
};

}  // namespace tutti::openmp
