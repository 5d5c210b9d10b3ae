#include "api/mpi/group_cache.hpp"

#include <algorithm>

namespace tutti::mpi {
namespace {

std::size_t entry_weight(const std::vector<std::int64_t>& key, const Group& group) {
  constexpr std::size_t overhead = 64;
  return overhead + 2 * key.size() + group.size();
}

}  // namespace

Ref<const Group> GroupCache::find_or_make(Recipe recipe, std::vector<std::int64_t> arguments,
                                          const std::function<Ref<const Group>()>& make) {
  arguments.push_back(static_cast<std::int64_t>(recipe));
  if (const auto found = groups_.find(arguments); found != groups_.end()) return found->second;

  Ref<const Group> group = make();
  if (weight_ > limit_) forget_unused();
  weight_ += entry_weight(arguments, *group);
  groups_.emplace(std::move(arguments), group);
  return group;
}

void GroupCache::forget_unused() {
  std::erase_if(groups_, [](const auto& entry) { return entry.second->references() == 1; });
  weight_ = 0;
  for (const auto& [key, group] : groups_) {
    weight_ += entry_weight(key, *group);
  }
  limit_ = std::max(least_limit, 2 * weight_);
}

}  // namespace tutti::mpi
