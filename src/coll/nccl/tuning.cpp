#include "coll/nccl/tuning.hpp"

#include <algorithm>
#include <bit>

#include "base/input_error.hpp"
#include "coll/nccl/channels.hpp"
#include "coll/registry/collectives.hpp"

namespace tutti::coll::nccl {
namespace {

// The constants are those of NCCL 2.30, in microseconds and GB/s.
using Triple = std::array<double, 3>;

// By GpuProtocol: Simple, LL128, LL.
struct Latencies {
  Triple base;
  Triple nvlink;
  Triple pcie;
  Triple network;
};

constexpr Latencies of_tree{{8.4, 14, 6.8}, {4, 1.25, 0.6}, {4, 1.9, 1}, {14, 8.5, 5}};
constexpr Latencies of_ring{{8.4, 14, 6.6}, {3.4, 1.9, 0.6}, {5.7, 2.5, 1}, {14, 4, 2.7}};

// The most that a channel gets, on one node, on two and on more.
struct Ceilings {
  double ll_in_node;  // of all channels together
  double ring_ll128;
  Triple tree_ll128;
  Triple tree;
  Triple nvls_tree;
  double nvls_efficiency;
};

constexpr Ceilings ampere{87.7, 20, {20, 20, 20}, {24, 23.6, 17.8}, {}, 0};
constexpr Ceilings hopper{141, 36.7, {36.7, 36.7, 29}, {38.7, 41.4, 36}, {0, 57.7, 45.5}, 0.85};
constexpr Ceilings blackwell{282, 40, {55.6, 31.67, 20}, {70, 42.8, 24}, {0, 96, 80}, 0.74};
constexpr Triple ll_between_nodes{0, 39, 20.4};

// Trees fall short at middling sizes. These are tenths, for 64 B, 128 B ... 256 MiB.
double tree_correction(Count bytes, GpuProtocol protocol) {
  constexpr std::array<std::array<int, 23>, 3> tenths{{
      {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9},
      {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
      {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
  }};
  const int step = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bytes))) - 7;
  return step < 0 || step >= 23 ? 1 : tenths[static_cast<int>(protocol)][step] / 10.0;
}

struct Cost {
  double latency;
  double bandwidth;
};

class Formula {
 public:
  Formula(const Call& call, GpuProtocol protocol)
      : call_(call), layout_(call.surroundings->layout()), protocol_(protocol) {}

  Count bytes() const {
    return std::max(call_.input.count(), call_.output.count()) * call_.unit_bytes;
  }

  std::optional<Cost> cost_of(Shape shape) const {
    if (protocol_ == GpuProtocol::ll128 && !layout_.gpus().has_nvlink) return std::nullopt;
    if (shape == Shape::ring) return ring();
    if (shape == Shape::tree && is_allreduce_) return tree();
    if (protocol_ != GpuProtocol::simple || is_rooted_) return std::nullopt;
    if (shape == Shape::pat && !is_allreduce_ && nodes_ == ranks_ && nodes_ > 1) return pat();
    const bool has_nvls = layout_.gpus().can_multicast() && layout_.nodes().equal() &&
                          ranks_ / nodes_ > 2 && call_.reducible_in_switch;
    if (has_nvls && shape == Shape::nvls && nodes_ == 1) return nvls();
    if (has_nvls && shape == Shape::nvls_tree && nodes_ > 1 && is_allreduce_) return nvls();
    return std::nullopt;
  }

 private:
  double of(const Triple& by_protocol) const { return by_protocol[static_cast<int>(protocol_)]; }
  double at_size(const Triple& by_nodes) const { return by_nodes[std::min(nodes_, 3) - 1]; }
  double hop(const Latencies& of_shape) const {
    return of(layout_.gpus().has_nvlink ? of_shape.nvlink : of_shape.pcie);
  }
  double ll_ceiling() const {
    return nodes_ == 1 ? ceilings_.ll_in_node : at_size(ll_between_nodes);
  }
  int levels() const { return static_cast<int>(std::bit_width(static_cast<unsigned>(nodes_))) - 1; }

  Cost ring() const {
    const bool is_simple = protocol_ == GpuProtocol::simple;
    const int steps = is_rooted_ ? ranks_ : (is_allreduce_ ? 2 : 1) * (ranks_ - 1);
    const double all = graph_.paths * graph_.path_bandwidth;
    const Triple bus{all, std::min(0.92 * all, graph_.paths * ceilings_.ring_ll128),
                     std::min(ll_ceiling(), all / 2)};
    const double bandwidth = of(bus) * ranks_ / std::max(steps, 1);

    if (is_rooted_) {
      const bool in_one_order = Way::count(layout_) == 1;
      const Latencies& costs = is_simple && !in_one_order ? of_tree : of_ring;
      const double each = nodes_ > 1 ? of(costs.network) : hop(costs);
      return {of(of_ring.base) + (in_one_order ? 1 : steps) * each, bandwidth};
    }
    const int crossings = (is_allreduce_ ? 2 : 1) * (nodes_ - 1);
    const double inside = nodes_ > 1 ? std::max(hop(of_ring), is_simple ? 3.0 : 1.0) : hop(of_ring);
    const double outside = of(nodes_ == ranks_ ? of_tree.network : of_ring.network);
    const bool has_plateau =
        is_simple && is_allreduce_ && nodes_ > 1 && bytes() / graph_.channels / ranks_ >= 64;
    const double latency = of(of_ring.base) + (steps - crossings) * inside + crossings * outside;
    return {latency * (has_plateau ? 1.4 : 1), bandwidth};
  }

  Cost tree() const {
    // On two nodes a tree's paths get more of NVLink than of the NICs, if there is room.
    const double path = nodes_ == 2 ? std::clamp(graph_.node_bandwidth / graph_.paths,
                                                 graph_.path_bandwidth, 2 * graph_.path_bandwidth)
                                    : graph_.path_bandwidth;
    const double all = graph_.paths * std::min(0.92 * path, at_size(ceilings_.tree));
    const Triple bus{all,
                     std::min((nodes_ == 1 ? 7.0 / 9 : 15.0 / 16) * all,
                              graph_.paths * at_size(ceilings_.tree_ll128)),
                     std::min(all / 3.8, ll_ceiling())};
    const double depth = (ranks_ / static_cast<double>(nodes_) - 1) * hop(of_tree);
    const double one_gpu = nodes_ == ranks_ ? 0.85 : 1;
    return {of(of_tree.base) + 2 * (depth + levels() * of(of_tree.network)),
            of(bus) * one_gpu / 2 * tree_correction(bytes(), protocol_)};
  }

  Cost nvls() const {
    constexpr double in_switch = 25;
    constexpr double between_heads = 20.9;
    const int gpus = ranks_ / nodes_;
    const int heads = nodes_ == 1 ? gpus : graph_.rails;
    const double inside = std::min(graph_.node_bandwidth / (gpus + 1), gpus > 4 ? 80.0 : 60.0);
    const double passes = is_allreduce_ ? 2 : (gpus - 1.0) / gpus;
    double head = inside * ceilings_.nvls_efficiency * passes * (heads - 1) / heads;
    if (nodes_ == 1) {
      head = std::min(head, 1.5 * inside);
    } else {
      const double rail = graph_.paths * graph_.path_bandwidth / graph_.rails;
      head = std::min({head, nodes_ == 2 ? 2 * rail : rail, at_size(ceilings_.nvls_tree)});
    }
    const bool is_corrected = nodes_ > 1 && layout_.gpus().capability >= 100;
    return {in_switch + 2 * levels() * between_heads,
            heads * head * (is_allreduce_ ? ranks_ / (2.0 * (ranks_ - 1)) : 1) *
                (is_corrected ? tree_correction(bytes(), protocol_) : 1)};
  }

  Cost pat() const {
    return {8 + 14 * levels() / 3.5 + 2.8 * ranks_, 0.75 * graph_.paths * graph_.path_bandwidth};
  }

  const Call& call_;
  const Layout& layout_;
  GpuProtocol protocol_;
  Graph graph_{layout_};
  int ranks_ = call_.peers.size();
  int nodes_ = layout_.nodes().size();
  bool is_allreduce_ = call_.collective == Collective::allreduce;
  bool is_rooted_ = traits_of(call_.collective).has(Traits::rooted);
  const Ceilings& ceilings_ = layout_.gpus().capability >= 100  ? blackwell
                              : layout_.gpus().capability >= 90 ? hopper
                                                                : ampere;
};

}  // namespace

std::optional<double> estimate(const Call& call, Shape shape, GpuProtocol protocol) {
  const Formula formula(call, protocol);
  const std::optional<Cost> cost = formula.cost_of(shape);
  if (!cost || cost->bandwidth <= 0) return std::nullopt;
  return cost->latency + static_cast<double>(formula.bytes()) / (1000 * cost->bandwidth);
}

std::string choose(const Call& call, const Controls& controls) {
  if (call.peers.size() == 1) return "nccl_ring";
  std::optional<std::tuple<double, Shape, GpuProtocol>> best;
  for (const Shape shape : {Shape::tree, Shape::ring, Shape::nvls, Shape::nvls_tree, Shape::pat}) {
    for (const GpuProtocol protocol : {GpuProtocol::ll, GpuProtocol::ll128, GpuProtocol::simple}) {
      if (!controls.allows(call, shape, protocol)) continue;
      const std::optional<double> time = estimate(call, shape, protocol);
      if (time && (!best || *time < std::get<double>(*best))) best = {*time, shape, protocol};
    }
  }
  if (!best) {
    throw InputError(
        "NCCL_ALGO and NCCL_PROTO leave no algorithm for {} on these GPUs; "
        "NCCL_ALGO=ring with NCCL_PROTO=simple serves all",
        name_of(call.collective));
  }
  const auto [time, shape, protocol] = *best;
  std::string text = fmt::format("nccl_{}", shape_names[static_cast<int>(shape)]);
  if (shape > Shape::ring) return text;
  text += fmt::format(",protocol={}", protocol_names[static_cast<int>(protocol)]);
  const int usual = Graph(call.surroundings->layout()).channels;
  const int channels = std::clamp(usual, controls.least_channels, controls.greatest_channels);
  return channels == usual ? text : fmt::format("{},channels={}", text, channels);
}

}  // namespace tutti::coll::nccl
