// Swing's reduce-scatter and the allgather that retraces it, on a ring or on a torus with even
// sides. To load all 2D ports of a torus, 2D copies run side by side on slices of the vector, one
// for each starting axis and direction.
// 2⌈log2 p⌉α + (p−1)n(2β+γ)/p. De Sensi et al., 2024.

#include <algorithm>
#include <vector>

#include "coll/algorithms/common.hpp"
#include "coll/shapes/collapse.hpp"
#include "coll/shapes/swing.hpp"

namespace tutti::coll {
namespace {

constexpr std::size_t most_axes = 8;

bool suits_swing(Factors dims) {
  return dims.size() <= most_axes &&
         std::ranges::all_of(dims, [](int side) { return side == 1 || side % 2 == 0; });
}

Schedule swing_segments(Peers peers, Blocks segments, Swing swing) {
  const auto pattern = is_power_of_two(peers.size()) ? bine_pattern : swing_pattern;
  for (int index = 0; index < segments.size(); ++index)
    co_yield allreduce_by(pattern(peers, segments[index].split(peers.size()), swing));
}

Schedule swing_on_ports(Peers peers, Buffer data, Factors dims, bool all_ports, Count segment) {
  std::vector<int> sides(dims.begin(), dims.end());
  if (sides.empty()) sides.push_back(peers.size());
  const Blocks slices = data.split(all_ports ? 2 * static_cast<int>(sides.size()) : 1);
  std::vector<Schedule> ports;
  ports.reserve(slices.size());
  for (int port = 0; port < slices.size(); ++port) {
    const Swing swing(sides, port / 2, port % 2 == 0 ? 1 : -1);
    ports.push_back(swing_segments(peers, segments_of(slices[port], segment), swing));
  }
  co_yield together(ports);
}

Schedule swing_bandwidth_allreduce(Peers peers, Buffer data, Context context,
                                   Named<Factors, "dims"> dims, Named<bool, "ports"> all_ports,
                                   Named<Count, "segment"> segment) {
  if (dims.empty() && peers.is_whole() && suits_swing(context.layout().torus()))
    dims = {context.layout().torus()};
  const Collapse collapse = Collapse::to_even(peers);
  co_yield collapse.reduce(data);
  if (collapse.takes_part())
    co_yield swing_on_ports(collapse.active(), data, dims, all_ports, segment);
  co_yield collapse.bcast(data);
}

constexpr Restriction even_dims{"at most 8 dims, all even", [](const Call&, const Choice& choice) {
                                  return suits_swing(choice["dims"].factors);
                                }};

}  // namespace

void add_allreduce_swing_bandwidth(Registry& registry) {
  registry.add({
      .collectives = {Collective::allreduce},
      .name = "swing_bandwidth",
      .run = swing_bandwidth_allreduce,
      .idea = "Rabenseifner's algorithm with Swing's nearer partners; by default on the platform's "
              "torus, or a ring.",
      .cost = "2qα + fn(2β+γ)",
      .reference = paper::swing,
      .parameters = {parameter::dims(),
                     parameter::choice("ports", {"one", "all"},
                                       "how many ports of the torus are used at once"),
                     parameter::segment()},
      .restrictions = {needs::commutative, needs::fitting_dims, even_dims},
      .examples = {"dims=4x4,ports=all", "dims=6x2,ports=all", "dims=2x8x4", "dims=6x10"},
  });
}

}  // namespace tutti::coll
