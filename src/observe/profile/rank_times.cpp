#include "observe/profile/rank_times.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace tutti::observe {

SlowRanks RankTimes::slow_ranks(sim::Time end) const {
  constexpr std::size_t most_listed = 1000;
  constexpr double least_share_of_usual = 0.1;
  constexpr double least_share_of_run = 0.02;

  const auto computing = [&](int rank) { return picoseconds_[rank].computing; };
  std::vector<int> order(picoseconds_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), computing);
  const double usual = computing(order[order.size() / 2]);
  const double margin =
      std::max(least_share_of_usual * usual, least_share_of_run * static_cast<double>(end));

  SlowRanks slow{.usual = usual / sim::second};
  for (const int rank : order) {
    if (computing(rank) <= usual + margin) break;
    ++slow.count;
    if (slow.slowest.size() < most_listed)
      slow.slowest.push_back({rank, picoseconds_[rank] / sim::second});
  }
  return slow;
}

}  // namespace tutti::observe
