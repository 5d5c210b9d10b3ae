#include "coll/language/layout.hpp"

#include <algorithm>
#include <unordered_map>

namespace tutti::coll {
namespace {

std::vector<Place> places_of_leaders(const Partition& partition, const std::vector<Place>& places) {
  std::vector<Place> leaders(partition.size());
  for (int part = 0; part < partition.size(); ++part)
    leaders[part] = places[partition.leader(part)];
  return leaders;
}

}  // namespace

Partition::Partition(const std::vector<Place>& places, std::uint32_t Place::*level)
    : members_(places.size()), starts_{0} {
  std::unordered_map<std::uint32_t, int> numbers;
  std::vector<int> sizes;
  for (const Place& place : places) {
    const auto [found, is_new] = numbers.try_emplace(place.*level, static_cast<int>(sizes.size()));
    if (is_new) sizes.push_back(0);
    part_of_.push_back(found->second);
    local_index_.push_back(sizes[found->second]++);
  }
  for (const int size : sizes) {
    starts_.push_back(starts_.back() + size);
    largest_ = std::max(largest_, size);
  }
  for (int rank = 0; rank < std::ssize(places); ++rank)
    members_[starts_[part_of_[rank]] + local_index_[rank]] = rank;
  consecutive_ = std::ranges::is_sorted(part_of_);
}

Layout::Layout(const std::vector<Place>& places, std::vector<int> torus, GpuNode gpus)
    : nodes_(places, &Place::node),
      leaves_(places, &Place::leaf),
      groups_(places, &Place::group),
      torus_(std::move(torus)),
      gpus_(gpus) {
  const std::vector<Place> of_nodes = places_of_leaders(nodes_, places);
  above_nodes_.emplace_back(of_nodes, &Place::leaf);
  above_nodes_.emplace_back(places_of_leaders(above_nodes_.back(), of_nodes), &Place::group);
  above_nodes_.emplace_back(std::vector<Place>(above_nodes_.back().size()), &Place::group);

  std::int64_t product = 1;
  for (const int side : torus_)
    product *= side;
  if (product != std::ssize(places)) torus_.clear();
}

}  // namespace tutti::coll
