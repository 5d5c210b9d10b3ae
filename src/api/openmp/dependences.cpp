#include "api/openmp/dependences.hpp"

#include "api/openmp/tasks.hpp"

namespace tutti::openmp {

// Every task with dependences also reads the place that stands for all memory.
void Dependences::for_each_access(std::span<const Dependence> dependences, auto visit) {
  visit(by_address_[nullptr], false);
  for (const Dependence& dependence : dependences)
    visit(by_address_[dependence.address], dependence.writes);
}

void Dependences::block(Task& task, std::span<const Dependence> dependences) {
  const auto follow = [&](const std::shared_ptr<Predecessor>& earlier) {
    if (!earlier || earlier->is_complete) return;
    earlier->successors.push_back(&task);
    ++task.blockers;
  };
  for_each_access(dependences, [&](const Accesses& accesses, bool writes) {
    follow(accesses.writer);
    if (!writes) return;
    for (const auto& reader : accesses.readers)
      follow(reader);
  });
}

void Dependences::record(Task& task, std::span<const Dependence> dependences) {
  task.as_predecessor = std::make_shared<Predecessor>();
  for_each_access(dependences, [&](Accesses& accesses, bool writes) {
    if (writes) {
      accesses = {task.as_predecessor};
      return;
    }
    auto& readers = accesses.readers;
    if (readers.size() == readers.capacity()) {
      std::erase_if(readers, [](const auto& reader) { return reader->is_complete; });
      readers.reserve(2 * readers.size());
    }
    readers.push_back(task.as_predecessor);
  });
}

}  // namespace tutti::openmp
