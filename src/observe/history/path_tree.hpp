#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "observe/history/listener.hpp"

namespace tutti::observe {

// Chains of causes that lead from the start of a run, and share their beginnings.
class PathTree {
 public:
  using Path = std::uint32_t;  // its last leg; 0 is the empty path

  struct Leg {
    sim::Time duration = 0;
    kernel::Rank rank = 0;
    SiteId site : 24 = no_site;
    Activity activity : 8 = Activity::computing;
  };

  Path extend(Path path, Leg leg) {
    legs_.push_back(leg);
    parents_.push_back(path);
    return static_cast<Path>(legs_.size() - 1);
  }

  std::size_t size() const { return legs_.size(); }

  // Forgets all other paths, and renumbers these. Between two forks, legs of the same site and
  // activity become one if they start within the same `grain` of time, on the rank of the longest.
  // Without a grain, each instant keeps its rank.
  void keep_only(std::span<Path* const> paths, sim::Time grain);

  // From its start.
  std::vector<Leg> legs_of(Path path) const;

 private:
  std::vector<bool> find_joints(std::span<Path* const> paths) const;

  // A leg comes after its parent.
  std::vector<Leg> legs_{1};
  std::vector<Path> parents_{0};
};

}  // namespace tutti::observe
