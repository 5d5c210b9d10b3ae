#include "api/mpi/comm/group_algebra.hpp"

#include <algorithm>
#include <vector>

#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

using Recipe = GroupCache::Recipe;

// A group's serial number, then first, last and stride for each range.
using Selection = std::vector<std::int64_t>;

Selection selection_of(const Group& group, std::span<const int> ranks) {
  Selection selection{group.serial()};
  // Consecutive ranks make one range, so that the usual long lists make short keys.
  for (const int rank : ranks) {
    if (selection.size() > 1 && selection[selection.size() - 2] + 1 == rank) {
      selection[selection.size() - 2] = rank;
    } else {
      selection.insert(selection.end(), {rank, rank, 1});
    }
  }
  return selection;
}

Selection selection_of(const Group& group, std::span<const RankRange> ranges) {
  Selection selection{group.serial()};
  for (const auto& [first, last, stride] : ranges) {
    if (stride == 0 || (stride > 0 ? first > last : first < last)) {
      fail(ErrorClass::arg, "a stride of {} does not lead from rank {} to rank {}", stride, first,
           last);
    }
    selection.insert(selection.end(), {first, last, stride});
  }
  return selection;
}

std::vector<int> selected_ranks(const Group& group, const Selection& selection) {
  std::vector<int> ranks;
  for (std::size_t i = 1; i < selection.size(); i += 3) {
    const std::int64_t first = selection[i];
    const std::int64_t stride = selection[i + 2];
    const std::int64_t steps = (selection[i + 1] - first) / stride;
    // More than the group's size is enough to show that some rank comes twice.
    for (std::int64_t step = 0; step <= steps && std::ssize(ranks) <= group.size(); ++step) {
      check_member(group, first + step * stride);
      ranks.push_back(static_cast<int>(first + step * stride));
    }
  }

  std::vector<int> sorted = ranks;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    fail(ErrorClass::rank, "rank {} is named twice: the ranks must all differ", *twice);
  }
  return ranks;
}

template <class Predicate>
std::vector<kernel::Rank> members_where(const Group& group, Predicate wanted) {
  std::vector<kernel::Rank> members;
  for (int rank = 0; rank < group.size(); ++rank) {
    if (wanted(rank)) members.push_back(group.world_rank(rank));
  }
  return members;
}

std::vector<kernel::Rank> members_by_presence(const Group& group, const Group& other,
                                              bool present) {
  return members_where(group, [&](int rank) {
    return other.rank_of(group.world_rank(rank)).has_value() == present;
  });
}

Ref<const Group> include_selection(GroupCache& cache, const Group& group,
                                   const Selection& selection) {
  return cache.find_or_make(Recipe::include, selection, [&] {
    std::vector<int> members = selected_ranks(group, selection);
    for (int& member : members) {
      member = group.world_rank(member);
    }
    return Group::of(std::move(members));
  });
}

Ref<const Group> exclude_selection(GroupCache& cache, const Group& group,
                                   const Selection& selection) {
  return cache.find_or_make(Recipe::exclude, selection, [&] {
    std::vector<bool> excluded(group.size());
    for (const int rank : selected_ranks(group, selection)) {
      excluded[rank] = true;
    }
    return Group::of(members_where(group, [&](int rank) { return !excluded[rank]; }));
  });
}

}  // namespace

void check_member(const Group& group, std::int64_t rank) {
  if (rank < 0 || rank >= group.size()) {
    fail(ErrorClass::rank, "there is no rank {} in a group of {}", rank, group.size());
  }
}

Likeness compare(const Group& left, const Group& right) {
  if (left.same_order(right)) return Likeness::identical;
  return left.size() == right.size() && left.contains(right) ? Likeness::similar
                                                             : Likeness::unequal;
}

Ref<const Group> include(GroupCache& cache, const Group& group, std::span<const int> ranks) {
  return include_selection(cache, group, selection_of(group, ranks));
}

Ref<const Group> include(GroupCache& cache, const Group& group, std::span<const RankRange> ranges) {
  return include_selection(cache, group, selection_of(group, ranges));
}

Ref<const Group> exclude(GroupCache& cache, const Group& group, std::span<const int> ranks) {
  return exclude_selection(cache, group, selection_of(group, ranks));
}

Ref<const Group> exclude(GroupCache& cache, const Group& group, std::span<const RankRange> ranges) {
  return exclude_selection(cache, group, selection_of(group, ranges));
}

Ref<const Group> unite(GroupCache& cache, const Group& left, const Group& right) {
  return cache.find_or_make(Recipe::unite, {left.serial(), right.serial()}, [&] {
    std::vector<kernel::Rank> members = members_where(left, [](int) { return true; });
    const std::vector<kernel::Rank> others = members_by_presence(right, left, false);
    members.insert(members.end(), others.begin(), others.end());
    return Group::of(std::move(members));
  });
}

Ref<const Group> intersect(GroupCache& cache, const Group& left, const Group& right) {
  return cache.find_or_make(Recipe::intersect, {left.serial(), right.serial()},
                            [&] { return Group::of(members_by_presence(left, right, true)); });
}

Ref<const Group> subtract(GroupCache& cache, const Group& left, const Group& right) {
  return cache.find_or_make(Recipe::subtract, {left.serial(), right.serial()},
                            [&] { return Group::of(members_by_presence(left, right, false)); });
}

// The group is sorted by host once, so that no host needs a pass over all of it.
Ref<const Group> on_host_of(Job& job, const Group& group, kernel::Rank member) {
  const Ref<const Group> sorted = job.groups().find_or_make(Recipe::by_host, {group.serial()}, [&] {
    std::vector<kernel::Rank> members = members_where(group, [](int) { return true; });
    std::ranges::stable_sort(members, {}, [&](kernel::Rank rank) { return job.host_index(rank); });
    return Group::of(std::move(members));
  });

  const std::int32_t host = job.host_index(member);
  const auto is_there = [&](int rank) {
    return rank >= 0 && rank < sorted->size() && job.host_index(sorted->world_rank(rank)) == host;
  };
  return job.groups().find_or_make(Recipe::on_host, {group.serial(), host}, [&] {
    int rank = *sorted->rank_of(member);
    while (is_there(rank - 1)) {
      --rank;
    }
    std::vector<kernel::Rank> members;
    for (; is_there(rank); ++rank) {
      members.push_back(sorted->world_rank(rank));
    }
    return Group::of(std::move(members));
  });
}

}  // namespace tutti::mpi
