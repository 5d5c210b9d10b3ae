#include "tools/synthesize/problem.hpp"

#include <algorithm>
#include <cmath>

#include "tools/synthesize/steps.hpp"

namespace tutti::tools::synthesis {
namespace {

using coll::Area;
using coll::Buffer;
using coll::Collective;

std::uint64_t footprint_of(Collective collective, int ranks, coll::Count bytes) {
  const int blocks = collective == Collective::bcast       ? 1
                     : collective == Collective::allreduce ? 2
                     : collective == Collective::alltoall  ? 2 * ranks
                                                           : ranks + 1;
  return blocks * bytes;
}

double haste_of(Routing routing) {
  return 0.3 * std::pow(4, -routing.patience);
}

// A stop for each branch, whose data go to or come from its parent's.
void add_tree(Transport& transport, const Tree& tree, std::uint32_t root_stop, Stop stop,
              bool inwards) {
  const auto first = static_cast<std::uint32_t>(transport.stops.size());
  transport.stops.insert(transport.stops.end(), tree.size(), stop);
  for (std::uint32_t step = 0; step < tree.size(); ++step) {
    const std::uint32_t at = inwards ? tree.size() - 1 - step : step;
    const Branch& branch = tree[at];
    const std::uint32_t near = branch.parent == Branch::root ? root_stop : first + branch.parent;
    transport.transfers.push_back(inwards
                                      ? Transfer{branch.edge, first + at, near, -branch.urgency}
                                      : Transfer{branch.edge, near, first + at, branch.urgency});
  }
}

}  // namespace

Problem::Problem(const scenario::Scenario& scenario, Collective collective, int root,
                 coll::Count bytes)
    : collective_(collective),
      ranks_(scenario.ranks()),
      root_(root),
      bytes_(bytes),
      overlay_(scenario, footprint_of(collective, ranks_, bytes)) {
  if (traits_of(collective).has(coll::Traits::reduces)) phases_.push_back(overlay_.neighbors(true));
  if (collective != Collective::reduce_scatter_block) phases_.push_back(overlay_.neighbors(false));
  if (overlay_.edges() == 0) refuse_unreachable();

  // A tree mostly takes the shortest edges, and an all-to-all every one.
  double work = 0;
  for (int rank = 0; rank < ranks_; ++rank) {
    double own = HUGE_VAL;
    if (collective != Collective::alltoall) {
      for (const EdgeId edge : phases_.back().edges[rank])
        own = std::min(own, work_for(overlay_[edge]));
    } else if (const auto edge = rank == 0 ? std::nullopt : overlay_.between(rank, 0)) {
      own = work_for(overlay_[*edge]);
    }
    work += own < HUGE_VAL ? own : 1;
  }
  least_work_ = work * static_cast<double>(phases_.size()) *
                (collective == Collective::bcast ? 1 : ranks_ - 1);
}

double Problem::share() const {
  return static_cast<double>(bytes_) / (collective_ == Collective::allreduce ? ranks_ : 1);
}

double Problem::usual_pace() const {
  return phases_.front().usual_pace;
}

double Problem::usual_latency() const {
  std::vector<float> latencies;
  for (const std::vector<EdgeId>& edges : phases_.front().edges) {
    for (const EdgeId edge : edges)
      latencies.push_back(overlay_[edge].latency);
  }
  std::ranges::sort(latencies);
  return latencies[latencies.size() / 2];
}

bool Problem::has_trees() const {
  return collective_ != Collective::alltoall;
}

// For each chunk, a tree of each phase.
std::vector<Tree> Problem::trees(Routing routing, double chunk_bytes) const {
  const int owners = collective_ == Collective::bcast ? 1 : ranks_;
  std::vector<Seed> seeds;
  for (int chunk = 0; chunk < owners * routing.chunks; ++chunk) {
    for (const Neighbors& phase : phases_)
      seeds.push_back({owners == 1 ? root_ : chunk % owners, &phase});
  }
  if (!routing.floods) return pack_trees(overlay_, seeds, chunk_bytes, haste_of(routing));

  std::vector<Tree> all(seeds.size());
  for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
    std::vector<Seed> own;
    for (std::size_t at = phase; at < seeds.size(); at += phases_.size())
      own.push_back(seeds[at]);
    // A flood goes round by round, even while it only waits for a very slow edge.
    double slowest = 0;
    for (const std::vector<EdgeId>& edges : phases_[phase].edges) {
      for (const EdgeId edge : edges)
        slowest = std::max(slowest, chunk_bytes * overlay_[edge].pace + overlay_[edge].latency);
    }
    const double round = std::max(chunk_bytes * usual_pace(), slowest / 32);
    std::vector<Tree> grown = flood_trees(overlay_, own, chunk_bytes, round);
    for (std::size_t at = 0; at < grown.size(); ++at)
      all[at * phases_.size() + phase] = std::move(grown[at]);
  }
  return all;
}

void Problem::add_chunks(Transport& transport, Routing routing) {
  const std::vector<Tree> all = trees(routing, transport.chunk_bytes);
  const int owners = collective_ == Collective::bcast ? 1 : ranks_;
  for (int chunk = 0; chunk < owners * routing.chunks; ++chunk) {
    const int turn = chunk / owners;
    const int offset = chunk % owners * routing.chunks + turn;
    const Buffer data{Area::output, offset, 1};
    Stop stop{data, data, collective_ == Collective::allreduce ? offset : turn};
    Stop root = stop;
    if (collective_ == Collective::reduce_scatter_block) {
      stop = {{Area::input, offset, 1}, {}, turn};
      root = {stop.source, {Area::output, turn, 1}, turn};
    }
    const auto root_stop = static_cast<std::uint32_t>(transport.stops.size());
    transport.stops.push_back(root);
    for (std::size_t phase = 0; phase < phases_.size(); ++phase)
      add_tree(transport, all[chunk * phases_.size() + phase], root_stop, stop,
               phases_[phase].inwards);
  }
}

void Problem::add_pairs(Transport& transport, Routing routing) {
  std::vector<std::pair<int, int>> pairs;
  for (int turn = 0; turn < routing.chunks; ++turn) {
    for (int distance = 1; distance < ranks_; ++distance) {
      for (int from = 0; from < ranks_; ++from)
        pairs.emplace_back(from, (from + distance) % ranks_);
    }
  }
  const std::vector<Tree> ways =
      pack_paths(overlay_, pairs, transport.chunk_bytes, haste_of(routing));
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    const auto [from, to] = pairs[at];
    const auto turn = static_cast<int>(at / ranks_ / (ranks_ - 1));
    const auto start = static_cast<std::uint32_t>(transport.stops.size());
    transport.stops.push_back({{Area::input, to * routing.chunks + turn, 1}, {}, turn});
    add_tree(transport, ways[at], start, {{}, {}, turn}, false);
    transport.stops.back().target = {Area::output, from * routing.chunks + turn, 1};
  }
}

Transport Problem::transport(Routing routing) {
  Transport made{.chunk_bytes = share() / routing.chunks};
  if (collective_ == Collective::alltoall)
    add_pairs(made, routing);
  else
    add_chunks(made, routing);
  if (routing.floods) return made;

  // A share's chunks set out at even distances, and those with far to go sooner.
  const double distance = busiest_time(overlay_, made) / routing.chunks;
  const std::vector<float> to_go = times_to_go(overlay_, made);
  for (std::size_t id = 0; id < to_go.size(); ++id) {
    const coll::Count turn = made.stops[made.transfers[id].to_stop].place % routing.chunks;
    made.transfers[id].urgency = static_cast<float>(distance * turn - to_go[id]);
  }
  return made;
}

coll::stored::StoredSchedule Problem::schedule(const Transport& transport, Routing routing,
                                               int lag) const {
  coll::stored::StoredSchedule made{
      .collective = collective_,
      .root = root_,
      .chunks = routing.chunks * (collective_ == Collective::allreduce ? ranks_ : 1),
      .bytes = bytes_};
  made.ranks.resize(ranks_);
  write_steps(overlay_, transport, lag, made);
  return made;
}

}  // namespace tutti::tools::synthesis
