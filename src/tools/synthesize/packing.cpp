// Chunks take the cheapest ways, at prices that rise steeply with the load. Each is then taken out
// and placed again, a few times over. That comes close to the best fractional packing of trees,
// which ForestColl (Zhao et al., arXiv 2402.06787) finds exactly on networks without fixed routes.

#include <algorithm>
#include <cmath>
#include <queue>

#include "base/input_error.hpp"
#include "coll/verify/dice.hpp"
#include "tools/synthesize/trees.hpp"

namespace tutti::tools::synthesis {
namespace {

class Market {
 public:
  Market(const Overlay& overlay, double chunk_bytes, double usual_pace)
      : overlay_(overlay),
        bytes_(chunk_bytes),
        usual_(chunk_bytes * usual_pace),
        busiest_(usual_),
        loads_(overlay.resources()) {}

  // About 1 for a usual edge through the busiest resource, and next to nothing for an idle one.
  double price(const Edge& edge) const {
    constexpr double waste = 0.002;
    const double scale = 1 / busiest_;
    double rise = 0;
    double seconds = 0;
    for (const Load load : edge.loads) {
      const double before = loads_[load.resource];
      rise += strain((before + bytes_ * load.seconds_per_byte) * scale) - strain(before * scale);
      seconds += bytes_ * load.seconds_per_byte;
    }
    return rise / unit_ + waste * seconds / usual_;
  }

  double delay(const Edge& edge) const { return (bytes_ * edge.pace + edge.latency) / usual_; }

  void add(EdgeId id, double times = 1) {
    for (const Load load : overlay_[id].loads)
      highest_ =
          std::max(highest_, loads_[load.resource] += times * bytes_ * load.seconds_per_byte);
  }

  void remove(const Tree& tree) {
    for (const Branch& branch : tree)
      add(branch.edge, -1);
  }

  // Between trees. Only a fresh look finds that the busiest resource has been relieved.
  void update(bool afresh) {
    if (afresh) highest_ = std::ranges::max(loads_);
    busiest_ = std::max(highest_, usual_);
    unit_ = 1 - strain(1 - usual_ / busiest_);
  }

 private:
  // Its 32nd power.
  static double strain(double load) {
    load = std::min(load, 1e6);
    for (int times = 0; times < 5; ++times)
      load *= load;
    return load;
  }

  const Overlay& overlay_;
  double bytes_;
  double usual_;  // seconds of a chunk
  double busiest_;
  double highest_ = 0;
  double unit_ = 1;
  std::vector<double> loads_;  // seconds, by resource
};

// Prim's algorithm, with a charge for depth. A price may have risen since it was asked.
Tree grow(const Overlay& overlay, Market& market, Seed seed, double haste, std::uint64_t luck) {
  struct Offer {
    double cost;
    double depth;
    EdgeId edge;
    int parent;

    bool operator<(const Offer& other) const { return cost > other.cost; }
  };
  const auto cost_of = [&](EdgeId id, double depth) {
    const double tie_break = 1e-6 * static_cast<double>(coll::verify::scrambled(luck + id) % 1024);
    return market.price(overlay[id]) + haste * (depth + tie_break);
  };

  Tree tree;
  std::vector<bool> reached(overlay.ranks());
  std::priority_queue<Offer> offers;
  const auto reach = [&](int rank, double depth) {
    reached[rank] = true;
    for (const EdgeId id : seed.neighbors->edges[rank]) {
      if (reached[seed.neighbors->far_end(overlay[id])]) continue;
      const double deeper = depth + market.delay(overlay[id]);
      offers.push({cost_of(id, deeper), deeper, id, static_cast<int>(tree.size()) - 1});
    }
  };
  for (reach(seed.root, 0); std::ssize(tree) + 1 < overlay.ranks();) {
    if (offers.empty()) refuse_unreachable();
    Offer offer = offers.top();
    offers.pop();
    const int rank = seed.neighbors->far_end(overlay[offer.edge]);
    if (reached[rank]) continue;
    if (const double cost = cost_of(offer.edge, offer.depth); cost > 1.01 * offer.cost) {
      offer.cost = cost;
      offers.push(offer);
      continue;
    }
    tree.push_back({offer.edge, offer.parent});
    market.add(offer.edge);
    reach(rank, offer.depth);
  }
  return tree;
}

int passes_for(double work_of_one) {
  constexpr double most_work = 1e7;
  return static_cast<int>(std::clamp(most_work / work_of_one, 2.0, 5.0));
}

}  // namespace

void refuse_unreachable() {
  throw InputError("the platform lacks the routes between some of these ranks");
}

std::vector<Tree> pack_trees(const Overlay& overlay, std::span<const Seed> seeds,
                             double chunk_bytes, double haste) {
  const Neighbors& neighbors = *seeds.front().neighbors;
  Market market(overlay, chunk_bytes, neighbors.usual_pace);
  std::vector<Tree> trees(seeds.size());
  for (int pass = passes_for(1.0 * seeds.size() * neighbors.count); pass > 0; --pass) {
    for (std::size_t at = 0; at < seeds.size(); ++at) {
      market.update(true);
      market.remove(trees[at]);
      trees[at] = grow(overlay, market, seeds[at], haste, at << 32);
    }
  }
  return trees;
}

// The ways through one or two other ranks are too many, so each pass tries some of them.
std::vector<Tree> pack_paths(Overlay& overlay, std::span<const std::pair<int, int>> pairs,
                             double chunk_bytes, double haste) {
  const int ranks = overlay.ranks();
  std::vector<float> paces;
  std::vector<std::uint32_t> lengths(std::size_t{1} * ranks * ranks);
  for (const auto& [from, to] : pairs) {
    const std::optional<EdgeId> edge = overlay.between(from, to);
    if (!edge) refuse_unreachable();
    paces.push_back(overlay[*edge].pace);
    lengths[from * ranks + to] = overlay[*edge].loads.size();
  }
  std::ranges::sort(paces);
  Market market(overlay, chunk_bytes, paces[paces.size() / 2]);
  const int tries = static_cast<int>(std::clamp(1e5 / pairs.size(), 5.0, 4.0 * ranks));
  const auto way_through = [&](std::initializer_list<int> stops, Tree& way) {
    way.clear();
    for (const int* stop = stops.begin() + 1; stop != stops.end(); ++stop) {
      if (stop[-1] != *stop)
        way.push_back({*overlay.between(stop[-1], *stop), static_cast<int>(way.size()) - 1});
    }
  };
  const auto cost_of = [&](const Tree& way, double enough) {
    double cost = way.empty() ? HUGE_VAL : haste * static_cast<double>(way.size());
    for (auto branch = way.begin(); branch != way.end() && cost < enough; ++branch)
      cost += market.price(overlay[branch->edge]);
    return cost;
  };

  std::vector<Tree> ways(pairs.size());
  coll::verify::Dice dice(ranks);
  // The best of some draws, as most ranks of a large network lie far off the way.
  const auto draw_relay = [&](int from, int to, int draws) {
    std::pair<std::size_t, int> best{SIZE_MAX, from};
    for (; draws > 0; --draws) {
      const auto rank = static_cast<int>(dice.below(ranks));
      if (rank == from || rank == to) continue;
      const std::size_t length = lengths[from * ranks + rank] + lengths[rank * ranks + to];
      if (length < best.first) best = {length, rank};
    }
    return best.second;
  };
  Tree other;
  for (int pass = 0; pass < 6; ++pass) {
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      const auto [from, to] = pairs[at];
      market.update(at % ranks == 0);
      market.remove(ways[at]);
      double least = cost_of(ways[at], HUGE_VAL);
      for (int attempt = 0; attempt < (pass == 0 ? 1 : tries); ++attempt) {
        const int first = attempt == 0 ? from : draw_relay(from, to, attempt % 4 == 3 ? 1 : 6);
        const int second = attempt % 4 == 2 ? draw_relay(first, to, 6) : first;
        if (first == to || (second == from && first != from)) continue;
        way_through({from, first, second, to}, other);
        if (const double cost = cost_of(other, least); cost < least) {
          least = cost;
          ways[at] = other;
        }
        if (least < 2 * haste) break;
      }
      for (const Branch& branch : ways[at])
        market.add(branch.edge);
    }
  }
  return ways;
}

}  // namespace tutti::tools::synthesis
