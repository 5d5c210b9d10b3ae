#include "api/mpi/group.hpp"

#include <algorithm>
#include <numeric>

namespace tutti::mpi {
namespace {

std::int64_t groups_made = 0;

}  // namespace

Group::Group(kernel::Rank first, int size, int step, std::vector<kernel::Rank> members)
    : first_(first),
      size_(size),
      step_(step),
      members_(std::move(members)),
      serial_(groups_made++) {}

Ref<const Group> Group::progression(kernel::Rank first, int size, int step) {
  return Ref<const Group>(*new Group(size > 0 ? first : 0, size, size > 1 ? step : 1, {}));
}

Ref<const Group> Group::of(std::vector<kernel::Rank> members) {
  const int size = static_cast<int>(members.size());
  if (size < 2) return progression(size == 0 ? 0 : members[0], size);

  const int step = members[1] - members[0];
  const auto uneven = [step](kernel::Rank a, kernel::Rank b) { return b - a != step; };
  if (std::ranges::adjacent_find(members, uneven) == members.end()) {
    return progression(members[0], size, step);
  }
  return Ref<const Group>(*new Group(0, size, 0, std::move(members)));
}

std::optional<int> Group::rank_of(kernel::Rank world_rank) const {
  if (members_.empty()) {
    const int offset = world_rank - first_;
    const int rank = offset / step_;
    if (offset % step_ != 0 || rank < 0 || rank >= size_) return std::nullopt;
    return rank;
  }

  const auto member = [this](int rank) { return members_[rank]; };
  if (by_world_rank_.empty()) {
    by_world_rank_.resize(size_);
    std::iota(by_world_rank_.begin(), by_world_rank_.end(), 0);
    std::ranges::sort(by_world_rank_, {}, member);
  }
  const auto found = std::ranges::lower_bound(by_world_rank_, world_rank, {}, member);
  if (found == by_world_rank_.end() || member(*found) != world_rank) return std::nullopt;
  return *found;
}

bool Group::same_order(const Group& other) const {
  return this == &other || (first_ == other.first_ && size_ == other.size_ &&
                            step_ == other.step_ && members_ == other.members_);
}

bool Group::contains(const Group& other) const {
  if (other.asked_of_ != serial_) {
    other.asked_of_ = serial_;
    other.contained_ = true;
    for (int rank = 0; rank < other.size_ && other.contained_; ++rank) {
      other.contained_ = rank_of(other.world_rank(rank)).has_value();
    }
  }
  return other.contained_;
}

}  // namespace tutti::mpi
