// NVLink SHARP: each head has the switch reduce its share of the data, and multicast the result. On
// several nodes, the heads of a rail join in two binary trees between those two steps.
// 2α + (1 + 1/g)nβ in a node of g GPUs. NCCL 2.30.

#include "coll/algorithms/nccl/family.hpp"

namespace tutti::coll {
namespace {

// The GPUs of one node. Head h looks after share h.
struct Switch {
  Peers gpus;
  int heads;

  Peer head(int share) const { return gpus[share * gpus.size() / heads]; }
  std::optional<int> own_share() const {
    const auto share = static_cast<int>(ceil_div(Count{gpus.me()} * heads, gpus.size()));
    return share < heads && head(share) == gpus.me() ? std::optional(share) : std::nullopt;
  }
};

// The switch merges and splits, so a GPU's link carries each byte once in each direction. A stream
// to the next GPU loads the links alike, and the messages then add only their latency.
Schedule stream_through(Switch node, Count units) {
  co_yield carry({GpuProtocol::nvls}, 0);
  if (node.gpus.size() > 1) co_yield stream(units, node.gpus.ahead(1));
}

// `total` is a head's, and may be its own share.
Schedule reduce_in_switch(Switch node, Blocks shares, Buffer total) {
  const std::optional<int> own = node.own_share();
  co_yield carry({GpuProtocol::nvls}, 0);
  for (int share = 0; share < node.heads; ++share) {
    if (share != own) co_yield post(send(shares[share], node.head(share)));
  }
  if (own) {
    co_yield copy(shares[*own], total);
    const Buffer operand = co_yield scratch(total.count);
    for (int distance = 1; distance < node.gpus.size(); ++distance) {
      co_yield receive(operand, node.gpus.behind(distance));
      co_yield combine(operand, total);
    }
  }
  co_yield wait_all();
}

Schedule multicast(Switch node, Blocks shares) {
  const std::optional<int> own = node.own_share();
  co_yield carry({GpuProtocol::nvls}, 0);
  for (int share = 0; share < node.heads; ++share) {
    if (share != own) co_yield post(receive(shares[share], node.head(share)));
  }
  for (int distance = 1; own && distance < node.gpus.size(); ++distance)
    co_yield post(send(shares[*own], node.gpus.ahead(distance)));
  co_yield wait_all();
}

Schedule nvls_allgather(Peers peers, Blocks blocks) {
  const Switch node{peers, peers.size()};
  co_yield stream_through(node, blocks.count());
  co_yield wait_all();
  co_yield multicast(node, blocks);
}

Schedule nvls_reduce_scatter(Peers peers, Blocks input, Buffer output) {
  const Switch node{peers, peers.size()};
  co_yield stream_through(node, input.count());
  co_yield wait_all();
  co_yield reduce_in_switch(node, input, output);
}

Schedule between_heads(Tree tree, Buffer half, GpuManner manner, Count chunk) {
  const Flow flow{.pace = Pace::at_once};
  co_yield carry(manner, chunk);
  co_yield reduce_up(tree, half, half, flow);
  co_yield broadcast_down(tree, half, flow);
}

Schedule nvls_allreduce(Peers peers, Buffer data, Context context) {
  const Layout& layout = context.layout();
  const Partition& nodes = layout.nodes();
  const int gpus = nodes.largest();
  const int me = peers.me();
  const Switch node{peers.subset(gpus, nodes.local_index(me),
                                 [members = nodes.members(nodes.part_of(me))](int local) {
                                   return members[local];
                                 }),
                    nodes.size() == 1 ? gpus : nccl::Way::count(layout)};
  const Blocks shares = data.split(node.heads);
  const std::optional<int> own = node.own_share();
  const Buffer share = own ? shares[*own] : Buffer{};
  co_yield stream_through(node, data.count + share.count);

  // All of NVLS's channels serve each head, and half of them each tree.
  constexpr int channels_of_tree = 8;
  const Division division(context, share.count / 2, 0, GpuProtocol::simple, channels_of_tree, 1);
  std::vector<Schedule> trees;
  for (int which = 0; own && nodes.size() > 1 && which < 2; ++which) {
    const Tree tree = with_nodes({}, nccl::Way(layout, *own).heads(peers), which);
    const Buffer half = share.split(2)[which];
    constexpr Count chunk_of_channel = 128 << 10;
    const Count chunk =
        std::min(half.count, chunk_of_channel * channels_of_tree / context.unit_bytes);
    co_yield carry(division.manner);
    co_yield stream_in_tree(tree, half.count - chunk);
    trees.push_back(between_heads(tree, half, division.manner, chunk));
  }
  co_yield wait_all();

  co_yield reduce_in_switch(node, shares, share);
  co_yield together(trees);
  co_yield multicast(node, shares);
}

constexpr Restriction reducing_switch{"an NVLink switch that can reduce and multicast these data",
                                      [](const Call& call, const Choice&) {
                                        return call.reducible_in_switch &&
                                               call.surroundings->layout().gpus().can_multicast();
                                      }};

constexpr Restriction single_node{"all ranks on one node", [](const Call& call, const Choice&) {
                                    return call.surroundings->layout().nodes().size() == 1;
                                  }};

}  // namespace

void add_nccl_nvls(Registry& registry) {
  const auto add = [&](Collective collective, Body run, std::string_view cost) {
    Algorithm algorithm{
        .collectives = {collective},
        .name = "nccl_nvls",
        .run = std::move(run),
        .idea = "The NVLink switch reduces and multicasts each GPU's share.",
        .cost = cost,
        .reference = paper::nccl,
        .restrictions = {needs::gpus, reducing_switch, single_node},
    };
    if (collective != Collective::allgather) algorithm.restrictions.push_back(needs::commutative);
    registry.add(std::move(algorithm));
  };
  add(Collective::allreduce, nvls_allreduce, "2α + (1 + 1/p)nβ");
  add(Collective::allgather, nvls_allgather, "α + nβ");
  add(Collective::reduce_scatter_block, nvls_reduce_scatter, "α + nβ");

  registry.add({
      .collectives = {Collective::allreduce},
      .name = "nccl_nvls_tree",
      .run = nvls_allreduce,
      .idea =
          "The NVLink switch reduces inside nodes, and two binary trees on each rail join them.",
      .cost = "2(1 + log2 N)α + 2nβ/r, for N nodes with r rails",
      .reference = paper::nccl,
      .restrictions = {needs::gpus, reducing_switch, needs::equal_nodes, needs::commutative},
  });
}

}  // namespace tutti::coll
