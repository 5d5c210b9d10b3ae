#include "observe/pages/network_layout.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace tutti::pages {
namespace {

// A node, and the columns of what it is joined to in the row below.
struct Standing {
  std::size_t node = 0;
  machine::Junction junction = 0;
  double leftmost = 1;
  double rightmost = 0;

  double middle() const { return (leftmost + rightmost) / 2; }
};

// How many neighbours must share a seat.
std::size_t crowding(std::size_t nodes, std::size_t seats) {
  return (nodes + seats - 1) / seats;
}

// Each node stands over what is below it, if that leaves room; otherwise they are spread evenly.
void seat_row(std::vector<Standing>& row, std::uint32_t number, std::vector<Seat>& seats) {
  const std::size_t sharing = crowding(row.size(), number == 0 ? 128 : 64);
  const auto columns = static_cast<double>(crowding(row.size(), sharing));
  std::ranges::sort(row, {},
                    [](const Standing& one) { return std::tuple(one.leftmost, one.junction); });
  const auto too_close = [&](const Standing& one, const Standing& next) {
    return next.middle() - one.middle() < 0.5 / columns;
  };
  const bool spread =
      number == 0 || sharing > 1 || std::ranges::adjacent_find(row, too_close) != row.end();
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::size_t column = i / sharing;
    seats[row[i].node] = {.row = number,
                          .column = spread ? (column + 0.5) / columns : row[i].middle()};
  }
}

// The nodes without a seat that are joined to one with a seat.
std::vector<Standing> next_row(const NetworkGraph& graph, const std::vector<Seat>& seats,
                               const std::vector<bool>& seated) {
  std::vector<Standing> all(graph.nodes.size());
  for (const NetworkGraph::Edge& edge : graph.edges) {
    if (seated[edge.from] == seated[edge.to]) continue;
    const auto [below, node] =
        seated[edge.from] ? std::pair(edge.from, edge.to) : std::pair(edge.to, edge.from);
    const double column = seats[below].column;
    all[node] = {node, graph.nodes[node].junction, std::min(all[node].leftmost, column),
                 std::max(all[node].rightmost, column)};
  }
  std::erase_if(all, [](const Standing& one) { return one.leftmost > one.rightmost; });
  return all;
}

}  // namespace

std::vector<Seat> seats_in_tiers(const NetworkGraph& graph) {
  constexpr std::uint32_t most_rows = 12;
  std::vector<Seat> seats(graph.nodes.size());
  std::vector<bool> seated(graph.nodes.size());
  const auto unseated = [&](bool only_hosts) {
    std::vector<Standing> row;
    for (std::size_t node = 0; node < seats.size(); ++node) {
      const machine::Junction junction = graph.nodes[node].junction;
      if (!seated[node] && (!only_hosts || machine::is_host(junction)))
        row.push_back({node, junction});
    }
    return row;
  };

  std::vector<Standing> row = unseated(true);
  for (std::uint32_t number = 0; !row.empty(); ++number) {
    seat_row(row, number, seats);
    for (const Standing& one : row)
      seated[one.node] = true;
    row = next_row(graph, seats, seated);
    if (row.empty() || number + 2 == most_rows) row = unseated(false);
  }
  return seats;
}

std::vector<Seat> seats_in_torus(const NetworkGraph& graph, std::span<const std::uint32_t> shape) {
  constexpr std::size_t most_panels = 12;
  std::vector<std::uint32_t> sides;
  std::ranges::copy_if(shape, std::back_inserter(sides),
                       [](std::uint32_t side) { return side > 1; });
  const std::size_t most_in_line = sides.size() > 2 ? 16 : 48;
  sides.resize(std::max<std::size_t>(sides.size(), 2), 1);

  const std::uint32_t plane = sides[0] * sides[1];
  const machine::Junction last =
      std::ranges::max(graph.nodes, {}, &NetworkGraph::Node::junction).junction;
  std::vector<Seat> seats;
  seats.reserve(graph.nodes.size());
  for (const NetworkGraph::Node& node : graph.nodes) {
    const std::uint32_t panel = node.junction / plane / crowding(last / plane + 1, most_panels);
    const std::uint32_t row = node.junction % plane / sides[0] / crowding(sides[1], most_in_line);
    const std::uint32_t column = node.junction % sides[0] / crowding(sides[0], most_in_line);
    seats.push_back({panel, row, static_cast<double>(column)});
  }
  return seats;
}

}  // namespace tutti::pages
