#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "api/mpi/ref.hpp"
#include "exec/members.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::coll {
class Layout;
}

namespace tutti::mpi {

// An ordered set of the run's ranks. It never changes, so that ranks can share one copy. Members
// at equal steps, as in the world or in a row of a mesh, take no room.
class Group final : public Object, public exec::Members {
 public:
  static Ref<const Group> progression(kernel::Rank first, int size, int step = 1);
  static Ref<const Group> of(std::vector<kernel::Rank> members);

  int size() const { return size_; }

  kernel::Rank world_rank(int rank) const override {
    return members_.empty() ? first_ + rank * step_ : members_[rank];
  }

  std::optional<int> rank_of(kernel::Rank world_rank) const;

  bool same_order(const Group& other) const;
  bool contains(const Group& other) const;

  // No two groups of a process ever have the same.
  std::int64_t serial() const { return serial_; }

  // Where its members run. Made when a collective first asks.
  mutable std::shared_ptr<const coll::Layout> layout;

 private:
  Group(kernel::Rank first, int size, int step, std::vector<kernel::Rank> members);

  kernel::Rank first_;
  int size_;
  int step_;
  std::vector<kernel::Rank> members_;       // empty for a progression
  mutable std::vector<int> by_world_rank_;  // made by the first search
  std::int64_t serial_;

  // The last question of which group contains this one, as every rank asks the same.
  mutable std::int64_t asked_of_ = -1;
  mutable bool contained_ = false;
};

}  // namespace tutti::mpi
