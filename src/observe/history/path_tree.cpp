#include "observe/history/path_tree.hpp"

#include <algorithm>

namespace tutti::observe {
namespace {

std::size_t kind_of(const PathTree::Leg& leg) {
  constexpr std::size_t activities = 3;
  return leg.site * activities + static_cast<std::size_t>(leg.activity);
}

}  // namespace

// The legs at which one of these paths ends, or at which two of them part.
std::vector<bool> PathTree::find_joints(std::span<Path* const> paths) const {
  std::vector<bool> joints(size());
  std::vector<bool> reached(size());
  joints[0] = reached[0] = true;
  for (const Path* path : paths) {
    Path leg = *path;
    joints[leg] = true;
    for (; !reached[leg]; leg = parents_[leg])
      reached[leg] = true;
    joints[leg] = true;
  }
  return joints;
}

void PathTree::keep_only(std::span<Path* const> paths, sim::Time grain) {
  struct Merger {
    Path into = 0;
    sim::Time longest = 0;
  };

  const std::vector<bool> joints = find_joints(paths);
  PathTree kept;
  std::vector<Path> renumbered(size());
  std::vector<sim::Time> ends(size());
  std::vector<Merger> mergers;  // by kind
  std::vector<Path> branch;
  for (Path joint = 1; joint < size(); ++joint) {
    if (!joints[joint]) continue;
    branch.assign(1, joint);
    while (!joints[parents_[branch.back()]])
      branch.push_back(parents_[branch.back()]);

    Path last = renumbered[parents_[branch.back()]];
    sim::Time time = ends[parents_[branch.back()]];
    sim::Time window_end = 0;
    std::size_t window = 0;  // its first leg in `kept`
    for (; !branch.empty(); branch.pop_back()) {
      const Leg& leg = legs_[branch.back()];
      if (time >= window_end) {
        window = kept.size();
        window_end = grain > 0 ? time - time % grain + grain : 0;
      }
      if (kind_of(leg) >= mergers.size()) mergers.resize(kind_of(leg) + 1);
      Merger& merger = mergers[kind_of(leg)];
      if (merger.into < window) {
        last = kept.extend(last, leg);
        merger = {last, leg.duration};
      } else {
        Leg& merged = kept.legs_[merger.into];
        merged.duration += leg.duration;
        if (leg.duration > merger.longest) merged.rank = leg.rank;
        merger.longest = std::max(merger.longest, leg.duration);
      }
      time += leg.duration;
    }
    renumbered[joint] = last;
    ends[joint] = time;
  }

  for (Path* path : paths)
    *path = renumbered[*path];
  legs_.assign(kept.legs_.begin(), kept.legs_.end());
  parents_.assign(kept.parents_.begin(), kept.parents_.end());
}

std::vector<PathTree::Leg> PathTree::legs_of(Path path) const {
  std::vector<Leg> legs;
  for (; path != 0; path = parents_[path])
    legs.push_back(legs_[path]);
  std::ranges::reverse(legs);
  return legs;
}

}  // namespace tutti::observe
