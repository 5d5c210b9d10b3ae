#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "observe/pages/network_graph.hpp"

namespace tutti::pages {

// Where a node is drawn. In a large graph, neighbours share a seat.
struct Seat {
  std::uint32_t panel = 0;
  std::uint32_t row = 0;
  double column = 0;

  auto operator<=>(const Seat&) const = default;  // NOLINT(modernize-use-nullptr)
};

// Hosts are in row 0, and any other node is as many rows up as it is steps away from them. Columns
// go from 0 to 1.
std::vector<Seat> seats_in_tiers(const NetworkGraph& graph);

// A panel is a plane of the torus, with whole rows and columns.
std::vector<Seat> seats_in_torus(const NetworkGraph& graph, std::span<const std::uint32_t> shape);

}  // namespace tutti::pages
