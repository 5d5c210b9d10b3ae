#include "coll/verify/mock_communicator.hpp"

#include <array>

#include "coll/sample.hpp"
#include "coll/verify/dice.hpp"
#include "coll/verify/fault.hpp"

namespace tutti::coll::verify {
namespace {

enum Placement {
  own_nodes,
  equal_runs,
  runs_of_five,
  dealt_equally,
  dealt_to_three,
  one_node,
  pairs,
  runs_of_four,
  unequal_runs,
  scattered,
  first_alone,
  own_scattered_nodes
};

int smallest_factor(int number) {
  int factor = 2;
  while (factor < number && number % factor != 0)
    ++factor;
  return std::min(factor, number);
}

// Three sides, of which some may be 1.
std::vector<int> sides_of(int ranks) {
  const int first = smallest_factor(ranks);
  const int second = smallest_factor(ranks / first);
  return {first, second, ranks / first / second};
}

int node_of(int rank, int ranks, int placement, int node_before, Dice& dice) {
  const std::vector<int> sides = sides_of(ranks);
  switch (placement) {
    case equal_runs:
      return rank / (sides[2] > 1 ? sides[0] * sides[1] : sides[0]);
    case runs_of_five:
      return rank / 5;
    case dealt_equally:
      return rank % (ranks / sides[0]);
    case dealt_to_three:
      return rank % 3;
    case one_node:
      return 0;
    case pairs:
      return rank / 2;
    case runs_of_four:
      return rank / 4;
    case unequal_runs:
      return node_before + (dice.one_in(3) ? 1 : 0);
    case scattered:
      return static_cast<int>(dice.below(ranks / 2 + 1));
    case first_alone:
      return std::min(rank, 1);
    default:
      return rank;
  }
}

Layout layout_of(int ranks, int placement) {
  Dice dice(ranks);
  const bool in_order = placement != own_scattered_nodes && placement != scattered;
  std::vector<Place> places;
  std::uint32_t node = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    node = node_of(rank, ranks, placement, static_cast<int>(node), dice);
    const auto leaf = static_cast<std::uint32_t>(in_order ? node / 2 : scrambled(node) % 5);
    places.push_back({node, leaf, in_order ? leaf / 3 : leaf % 2});
  }
  std::vector<int> torus;
  if (placement == own_scattered_nodes) torus = dice.factors_of(ranks, 2);
  if (placement == own_nodes) torus = sides_of(ranks);
  GpuNode gpus{.count = Partition(places, &Place::node).largest(),
               .capability = 90,
               .is_mesh = (ranks + placement) % 3 == 0,
               .bandwidth = 450e9,
               .rail_bandwidth = 50e9};
  gpus.rails = dice.one_in(2) ? gpus.count : 1 + static_cast<int>(dice.below(gpus.count));
  return Layout(places, torus, gpus);
}

}  // namespace

MockCommunicator::MockCommunicator(int ranks, int placement, int topology)
    : placement_(placement),
      topology_(topology),
      layout_(layout_of(ranks, placement)),
      sources_(ranks),
      destinations_(ranks) {
  if (is_cartesian())
    connect_as_mesh(ranks);
  else
    connect_at_random(ranks);
  views_.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    views_.emplace_back(*this, rank);
}

bool MockCommunicator::is_cartesian() const {
  return topology_ == torus || topology_ == mesh || topology_ == ring || topology_ == plane;
}

int MockCommunicator::View::known(int rank) const {
  if (rank < 0 || rank >= std::ssize(communicator_->views_))
    throw Fault("there is no rank {}", rank);
  if (rank != rank_ && !knows_whole_graph())
    throw Fault("asks for the neighbours of rank {}, which takes needs::whole_graph", rank);
  return rank;
}

void MockCommunicator::connect_as_mesh(int ranks) {
  std::vector<int> sides = sides_of(ranks);
  if (topology_ == ring) sides = {ranks};
  if (topology_ == plane) sides = {ranks / sides[0], sides[0]};
  const CartesianSurroundings cube(layout_, sides, topology_ == torus || topology_ == ring);
  for (int rank = 0; rank < ranks; ++rank)
    sources_[rank] = cube.sources(rank);
  destinations_ = sources_;
}

// With loops, parallel edges, and ranks that have no edge.
void MockCommunicator::connect_at_random(int ranks) {
  Dice dice(ranks * placements + placement_);
  const auto connect = [this](int from, int to) {
    destinations_[from].push_back(to);
    sources_[to].push_back(from);
  };
  const int edges = topology_ == dense_graph ? 4 * ranks : ranks + 2;
  for (int edge = 0; edge < edges; ++edge) {
    const auto from = static_cast<int>(dice.below(ranks));
    const auto to = static_cast<int>(dice.below(ranks));
    connect(from, to);
    if (topology_ != distributed_graph && from != to) connect(to, from);
  }
}

std::string MockCommunicator::placement() const {
  constexpr std::array names{"a node for each rank",
                             "equal nodes of consecutive ranks",
                             "five consecutive ranks to a node",
                             "ranks dealt to equal nodes",
                             "ranks dealt to three nodes",
                             "all ranks on one node",
                             "two consecutive ranks to a node",
                             "four consecutive ranks to a node",
                             "unequal nodes of consecutive ranks",
                             "ranks scattered over unequal nodes",
                             "rank 0 on one node and the rest on another",
                             "a node for each rank, under scattered switches"};
  return names[placement_];
}

std::string MockCommunicator::topology() const {
  constexpr std::array names{
      "a periodic mesh", "a mesh with edges",        "a graph",      "a distributed graph",
      "a ring",          "a mesh of two dimensions", "a dense graph"};
  return names[topology_];
}

}  // namespace tutti::coll::verify
