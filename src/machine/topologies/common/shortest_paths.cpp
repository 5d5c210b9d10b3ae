#include "machine/topologies/common/shortest_paths.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace tutti::machine {
namespace {

using EdgeId = ShortestPaths::EdgeId;

constexpr EdgeId no_edge = ~EdgeId{0};
constexpr std::uint64_t unreached = ~std::uint64_t{0};

}  // namespace

// What Dijkstra's algorithm knows on one side of a search.
class Frontier {
 public:
  explicit Frontier(std::size_t members) : distances_(members, unreached) {}

  std::uint64_t distance(MemberId member) const { return distances_[member]; }

  void start_at(MemberId member) {
    for (const MemberId each : reached_)
      distances_[each] = unreached;
    reached_.clear();
    candidates_.clear();
    reach(member, 0);
  }

  void reach(MemberId member, std::uint64_t distance) {
    if (std::exchange(distances_[member], distance) == unreached) reached_.push_back(member);
    candidates_.emplace_back(distance, member);
    std::ranges::push_heap(candidates_, std::greater<>());
  }

  // Of the members that have been reached, but not taken.
  bool empty() const { return candidates_.empty(); }
  MemberId nearest() const { return candidates_.front().second; }

  MemberId take_nearest() {
    const MemberId member = nearest();
    do {
      std::ranges::pop_heap(candidates_, std::greater<>());
      candidates_.pop_back();
    } while (!empty() && candidates_.front().first != distances_[nearest()]);
    return member;
  }

 private:
  std::vector<std::uint64_t> distances_;
  std::vector<MemberId> reached_;
  std::vector<std::pair<std::uint64_t, MemberId>> candidates_;  // a heap
};

// The graph, and the state of the latest search in it. A stub hangs on one neighbour that has other
// ways on, as a host does on its switch. No shortest chain leads through one, so searches skip
// them.
class ShortestPaths::Search {
 public:
  Search(std::size_t members, std::vector<Edge> edges, Ties ties);

  const Edge& edge(EdgeId id) const { return edges_[id]; }
  EdgeId only_exit(MemberId member) const { return only_exit_[member]; }
  EdgeId only_entry(MemberId member) const { return only_entry_[member]; }

  std::uint64_t work() const { return work_; }
  std::uint64_t work_of_a_tree() const { return work_of_a_tree_; }

  // The source's own entry ends its shortest cycle.
  const Tree& grow_tree(MemberId source);

  // Only the entries on the way to the target are right.
  const Tree& meet(MemberId source, MemberId target);

 private:
  using EdgeLists = std::vector<std::vector<EdgeId>>;  // by member

  bool is_stub(MemberId member) const;
  void offer(EdgeId id);
  bool wins_tie(MemberId one, MemberId other) const;

  std::vector<Edge> edges_;
  Ties ties_;
  std::vector<std::uint32_t> mention_;  // by member: its place in Dijkstra's order
  std::vector<EdgeId> only_exit_;       // by member; no_edge unless it has exactly one
  std::vector<EdgeId> only_entry_;
  EdgeLists leaving_;  // without the edges of stubs
  EdgeLists entering_;
  EdgeLists from_stubs_;
  std::uint64_t least_length_ = unreached;
  std::uint64_t work_of_a_tree_;

  Frontier forward_;
  Frontier backward_;
  std::vector<MemberId> taken_backward_;
  Tree tree_;
  std::uint64_t work_ = 0;
};

ShortestPaths::Search::Search(std::size_t members, std::vector<Edge> edges, Ties ties)
    : edges_(std::move(edges)),
      ties_(ties),
      mention_(members),
      only_exit_(members, no_edge),
      only_entry_(members, no_edge),
      leaving_(members),
      entering_(members),
      from_stubs_(members),
      work_of_a_tree_(members),
      forward_(members),
      backward_(members),
      tree_(members, no_edge) {
  std::uint32_t mentioned = 0;
  std::vector<std::uint32_t> exits(members);
  std::vector<std::uint32_t> entries(members);
  for (EdgeId id = 0; id < edges_.size(); ++id) {
    const auto [from, to, length] = edges_[id];
    only_exit_[from] = ++exits[from] == 1 ? id : no_edge;
    only_entry_[to] = ++entries[to] == 1 ? id : no_edge;
    least_length_ = std::min(least_length_, length);
    for (const MemberId end : {from, to})
      if (mention_[end] == 0) mention_[end] = ++mentioned;
  }
  for (EdgeId id = 0; id < edges_.size(); ++id) {
    const auto [from, to, length] = edges_[id];
    if (is_stub(from)) {
      from_stubs_[to].push_back(id);
    } else if (!is_stub(to)) {
      leaving_[from].push_back(id);
      entering_[to].push_back(id);
      ++work_of_a_tree_;
    }
  }
}

bool ShortestPaths::Search::is_stub(MemberId member) const {
  const EdgeId exit = only_exit_[member];
  const EdgeId entry = only_entry_[member];
  if (exit == no_edge || entry == no_edge) return false;
  const MemberId neighbour = edges_[exit].to;
  return edges_[entry].from == neighbour && only_exit_[neighbour] != entry;
}

// Extends the chain to the edge's start, if that is the best way to its end so far.
void ShortestPaths::Search::offer(EdgeId id) {
  ++work_;
  const auto [from, to, length] = edges_[id];
  if (forward_.distance(from) == unreached) return;
  const std::uint64_t distance = forward_.distance(from) + length;
  if (distance < forward_.distance(to)) {
    forward_.reach(to, distance);
    tree_[to] = id;
  } else if (distance == forward_.distance(to) && wins_tie(from, edges_[tree_[to]].from)) {
    tree_[to] = id;
  }
}

// Floyd and Warshall keep the first of equal chains that they come upon, which is the one without
// the highest relay that the two do not share. So their n^3 steps are not needed.
bool ShortestPaths::Search::wins_tie(MemberId one, MemberId other) const {
  if (ties_ == Ties::dijkstra) {
    return std::pair(forward_.distance(one), mention_[one]) <
           std::pair(forward_.distance(other), mention_[other]);
  }
  std::int64_t highest_of_one = -1;
  std::int64_t highest_of_other = -1;
  while (one != other) {
    const bool one_is_further = forward_.distance(one) >= forward_.distance(other);
    MemberId& relay = one_is_further ? one : other;
    std::int64_t& highest = one_is_further ? highest_of_one : highest_of_other;
    highest = std::max<std::int64_t>(highest, relay);
    relay = edges_[tree_[relay]].from;
  }
  return highest_of_one < highest_of_other;
}

const ShortestPaths::Tree& ShortestPaths::Search::grow_tree(MemberId source) {
  std::ranges::fill(tree_, no_edge);
  forward_.start_at(source);
  for (const EdgeId id : from_stubs_[source])
    offer(only_entry_[edges_[id].from]);
  while (!forward_.empty()) {
    for (const EdgeId id : leaving_[forward_.take_nearest()])
      offer(id);
  }

  std::uint64_t cycle = unreached;
  for (const EdgeLists* lists : {&entering_, &from_stubs_}) {
    for (const EdgeId id : (*lists)[source]) {
      const MemberId last = edges_[id].from;
      if (forward_.distance(last) == unreached) continue;
      const std::uint64_t length = forward_.distance(last) + edges_[id].length;
      if (length > cycle || (length == cycle && !wins_tie(last, edges_[tree_[source]].from)))
        continue;
      cycle = length;
      tree_[source] = id;
    }
  }
  return tree_;
}

const ShortestPaths::Tree& ShortestPaths::Search::meet(MemberId source, MemberId target) {
  forward_.start_at(source);
  backward_.start_at(target);
  taken_backward_.clear();
  tree_[target] = no_edge;
  std::uint64_t shortest = unreached;
  const auto look_across = [&](const Edge& edge) {
    const std::uint64_t before = forward_.distance(edge.from);
    const std::uint64_t after = backward_.distance(edge.to);
    if (before != unreached && after != unreached)
      shortest = std::min(shortest, before + edge.length + after);
  };

  // Ties count, so it goes on until every edge of every shortest chain has been seen.
  for (std::int64_t lead = 0; !forward_.empty() && !backward_.empty();) {
    const MemberId ahead = forward_.nearest();
    const MemberId behind = backward_.nearest();
    if (forward_.distance(ahead) + least_length_ + backward_.distance(behind) > shortest) break;
    if (lead + std::ssize(leaving_[ahead]) <= std::ssize(entering_[behind])) {
      lead += std::ssize(leaving_[ahead]);
      for (const EdgeId id : leaving_[forward_.take_nearest()]) {
        offer(id);
        look_across(edges_[id]);
      }
      continue;
    }
    lead -= std::ssize(entering_[behind]);
    taken_backward_.push_back(backward_.take_nearest());
    for (const EdgeId id : entering_[behind]) {
      const std::uint64_t distance = backward_.distance(behind) + edges_[id].length;
      if (distance < backward_.distance(edges_[id].from))
        backward_.reach(edges_[id].from, distance);
      look_across(edges_[id]);
    }
  }

  for (auto member = taken_backward_.rbegin(); member != taken_backward_.rend(); ++member) {
    for (const EdgeId id : entering_[*member])
      offer(id);
  }
  return tree_;
}

ShortestPaths::ShortestPaths(std::size_t members, std::vector<Edge> edges, Ties ties)
    : search_(std::make_unique<Search>(members, std::move(edges), ties)),
      spent_(members),
      trees_(members) {}

ShortestPaths::~ShortestPaths() = default;

std::vector<ShortestPaths::EdgeId> ShortestPaths::find(MemberId from, MemberId to) const {
  // Most hosts hang on one switch, and can share its searches.
  std::vector<EdgeId> chain;  // from its end
  const EdgeId first = search_->only_exit(from);
  if (first != no_edge) from = search_->edge(first).to;
  const auto is_whole = [&] { return from == to && (first != no_edge || !chain.empty()); };
  const auto step_back = [&](EdgeId id) {
    chain.push_back(id);
    to = search_->edge(id).from;
  };
  if (from != to && search_->only_entry(to) != no_edge) step_back(search_->only_entry(to));

  if (!is_whole()) {
    const std::scoped_lock lock(mutex_);
    const Tree& tree = tree_towards(from, to);
    if (tree[to] == no_edge) return {};
    while (!is_whole())
      step_back(tree[to]);
  }
  if (first != no_edge) chain.push_back(first);
  std::ranges::reverse(chain);
  return chain;
}

std::uint64_t ShortestPaths::work() const {
  const std::scoped_lock lock(mutex_);
  return search_->work();
}

const ShortestPaths::Tree& ShortestPaths::tree_towards(MemberId from, MemberId to) const {
  if (!trees_[from].empty()) return trees_[from];
  if (from != to && spent_[from] < search_->work_of_a_tree()) {
    const std::uint64_t before = search_->work();
    const Tree& tree = search_->meet(from, to);
    spent_[from] += search_->work() - before;
    return tree;
  }

  constexpr std::size_t most_kept = std::size_t{1} << 27;
  if (kept_ > most_kept) {
    trees_ = std::vector<Tree>(trees_.size());
    kept_ = 0;
  }
  kept_ += trees_.size();
  spent_[from] = 0;
  return trees_[from] = search_->grow_tree(from);
}

}  // namespace tutti::machine
