#include "network/solver.hpp"

#include <cmath>
#include <utility>

#include "base/prefetch.hpp"

namespace tutti::network {
namespace {

// An excess below this part of the capacity is rounding.
constexpr double negligible = 1e-11;

// Among so few, exact shares cost little.
constexpr std::size_t few_flows = 200;

// Long lists name objects all over memory, so each is fetched this many turns before its own.
constexpr std::size_t look_ahead = 8;

}  // namespace

Solver::Solver(Flows& flows, Resources& resources, double tolerance)
    : flows_(flows),
      resources_(resources),
      tolerance_(tolerance),
      urgent_excess_(std::sqrt(tolerance)) {}

void Solver::move_to(sim::Time now, std::vector<Ended>& ended) {
  now_ = now;
  if (lone_flow_ && lone_end_ <= now) {
    Flow& flow = flows_[*lone_flow_];
    ended.push_back({flow.lead, *std::exchange(lone_flow_, std::nullopt)});
    flow.drop_lead();
    ++flow.serial;
  }
  while (!ends_.empty() && ends_.first_key() <= now) {
    const FlowId id = ends_.pop();
    if (!ends_.empty()) prefetch(flows_[ends_.first()]);
    const Flow& flow = flows_[id];
    while (flow.moving > 0 && flow.end() <= now)
      end_lead(id, ended);
    if (flow.moving > 0) ends_.offer(id, flow.end());
    if (!ends_.empty()) prefetch_bytes(flows_[ends_.first()].others.data(), 3 * 64);
  }
}

inline void Solver::end_lead(FlowId id, std::vector<Ended>& ended) {
  Flow& flow = flows_[id];
  ended.push_back({flow.lead, id});
  if (flow.moving == 1) {
    detach(flow);
    ++flow.serial;
  } else {
    --attached_count_;
    for (const Hop hop : flow.path.hops)
      change_load(hop.resource, -flow.level * flow.path.priority * hop.weight, 0);
  }
  flow.drop_lead();
}

void Solver::add(FlowId id, const Member& member) {
  if (lone_flow_) attach(*std::exchange(lone_flow_, std::nullopt));
  Flow& flow = flows_[id];
  const double duration = flow.join(member, now_);
  if (attached_count_ == 0) {
    lone_flow_ = id;
    lone_end_ = std::max(now_, flow.end());
    return;
  }
  if (flow.moving == 1) return attach(id);

  ++attached_count_;
  if (flow.duration == duration) entered_.push_back(id);
  const auto patience = static_cast<float>(tolerance_ * duration);
  for (const Hop hop : flow.path.hops) {
    Resource& resource = resources_[hop.resource];
    resource.patience = std::min(resource.patience, patience);
    change_load(hop.resource, flow.level * flow.path.priority * hop.weight, 0);
  }
}

void Solver::lift(std::span<const FlowId> ids) {
  if (lone_flow_) attach(*std::exchange(lone_flow_, std::nullopt));
  for (const FlowId id : ids) {
    Flow& flow = flows_[id];
    detach(flow);
    flow.set_level(flow.path.top_level, now_, 0);
    ++flow.serial;
  }
  // Their crossings are stale only until they have their serials again.
  for (const FlowId id : ids) {
    for (const Hop hop : flows_[id].path.hops) {
      Resource& resource = resources_[hop.resource];
      if (resource.crossings.size() != resource.flow_count) drop_stale_crossings(resource);
    }
  }
  for (const FlowId id : ids)
    --flows_[id].serial;
}

void Solver::put_back(std::span<const FlowId> ids) {
  for (const FlowId id : ids)
    attach(id);
}

inline void Solver::prefetch_links(const Flow& flow) {
  for (const Hop hop : flow.path.hops)
    prefetch(resources_[hop.resource]);
}

// These two are for a flow of one member.
void Solver::attach(FlowId id) {
  Flow& flow = flows_[id];
  prefetch_links(flow);
  flow.level = flow.path.top_level;
  if (const double level = ceiling(flow); level != flow.level) flow.set_level(level, now_, 0);
  entered_.push_back(id);
  ++attached_count_;

  const double rate = flow.level * flow.path.priority;
  const auto patience = static_cast<float>(tolerance_ * flow.duration);
  for (const Hop hop : flow.path.hops) {
    Resource& resource = resources_[hop.resource];
    resource.patience = resource.flow_count == 0 ? patience : std::min(resource.patience, patience);
    if (resource.crossings.size() > 2 * std::size_t{resource.flow_count})
      drop_stale_crossings(resource);
    resource.crossings.push_back({flow.serial, id, hop.weight});
    ++resource.flow_count;
    change_load(hop.resource, rate * hop.weight, 0);
  }
}

void Solver::detach(const Flow& flow) {
  prefetch_links(flow);
  --attached_count_;
  const double rate = flow.level * flow.path.priority;
  for (const Hop hop : flow.path.hops) {
    Resource& resource = resources_[hop.resource];
    if (--resource.flow_count == 0) {
      resource.reset();
    } else {
      change_load(hop.resource, -rate * hop.weight, 0);
    }
  }
}

void Solver::drop_stale_crossings(Resource& resource) {
  const std::span crossings(resource.crossings.data(), resource.crossings.size());
  std::size_t kept = 0;
  for (const Crossing crossing : crossings) {
    crossings[kept] = crossing;
    kept += flows_[crossing.flow].serial == crossing.serial ? 1 : 0;
  }
  resource.crossings.erase(resource.crossings.begin() + kept, resource.crossings.end());
}

inline void Solver::change_load(ResourceId id, double change, double backdating) {
  Resource& resource = resources_[id];
  if (!resource.is_bottleneck() && resource.load + change <= resource.capacity) {
    resource.load += change;
    resource.debt = 0;
    return;
  }
  const double excess_before = resource.excess();
  resource.debt = resource.debt_at(now_);
  resource.since = now_;
  resource.load += change;
  resource.debt += (resource.load - resource.capacity - excess_before) * backdating;
  if (!resource.touched) touched_.push_back(id);
  resource.touched = true;
}

void Solver::repair_links() {
  review_touched();
  while (!reviews_.empty() && (reviews_.first_key() <= now_ || attached_count_ == 0))
    review(reviews_.pop());
  while (!unbalanced_.empty()) {
    const ResourceId id = unbalanced_.pop();
    if (!is_due_or_schedule(id)) continue;
    balance(id);
    review_touched();
  }
  for (const FlowId id : entered_)
    ends_.offer(id, std::max(now_, flows_[id].end()));
  entered_.clear();
}

inline void Solver::review_touched() {
  for (std::size_t i = 0; i < touched_.size(); ++i) {
    if (i + look_ahead < touched_.size()) prefetch(resources_[touched_[i + look_ahead]]);
    resources_[touched_[i]].touched = false;
    review(touched_[i]);
  }
  touched_.clear();
}

inline void Solver::review(ResourceId id) {
  if (!is_due_or_schedule(id)) return;
  const Resource& resource = resources_[id];
  const double level =
      resource.is_bottleneck() ? resource.level : flows_[resource.crossings.back().flow].level;
  unbalanced_.offer(id, level * std::min(1.0, resource.capacity / resource.load));
}

// Whether the link must be balanced now. If it must be later, it is reviewed again by then.
inline bool Solver::is_due_or_schedule(ResourceId id) {
  const Resource& resource = resources_[id];
  const double excess = resource.excess();
  if (std::abs(excess) <= negligible * resource.capacity) return false;
  if (std::abs(excess) >= urgent_excess_ * resource.capacity) return true;
  if (attached_count_ <= few_flows) return true;
  const double limit = std::copysign(resource.patience * resource.capacity, excess);
  const double wait = (limit - resource.debt_at(now_)) / excess;
  if (wait < 1) return true;
  if (const sim::Time due = after(now_, wait); due <= sim::horizon) reviews_.offer(id, due);
  return false;
}

void Solver::balance(ResourceId id) {
  Resource& resource = resources_[id];
  if (resource.crossings.size() != resource.flow_count) drop_stale_crossings(resource);
  const double debt = resource.debt_at(now_);
  const double excess = gather_demands(resource) - resource.capacity;
  const double backdating = std::abs(excess) > negligible * resource.capacity ? debt / excess : 0;
  resource.level = water_level(demands_, resource.capacity);

  const std::span crossings(resource.crossings.data(), resource.crossings.size());
  double load = 0;
  double shortest = unlimited;
  for (std::size_t i = 0; i < crossings.size(); ++i) {
    if (i + look_ahead < crossings.size()) prefetch(flows_[crossings[i + look_ahead].flow]);
    const Flow& flow = flows_[crossings[i].flow];
    const double level = std::min(resource.level, demands_[i].ceiling);
    if (level != flow.level) set_level(crossings[i].flow, level, backdating, id);
    load += demands_[i].weight * level;
    shortest = std::min(shortest, flow.duration);
  }
  resource.load = resource.is_bottleneck() ? resource.capacity : load;
  resource.debt = 0;
  resource.since = now_;
  resource.patience = static_cast<float>(tolerance_ * shortest);
}

// Lifts the link's level, lists what its flows would take without it, and returns their true load.
inline double Solver::gather_demands(Resource& resource) {
  // Under an overload, well beyond any rounding, the level can only fall: no ceiling matters.
  const bool may_rise = resource.load < 1.001 * resource.capacity;
  const double old_level = resource.level;
  resource.level = unlimited;

  const std::span crossings(resource.crossings.data(), resource.crossings.size());
  demands_.resize(crossings.size());
  double load = 0;
  for (std::size_t i = 0; i < crossings.size(); ++i) {
    if (i + look_ahead < crossings.size()) prefetch(flows_[crossings[i + look_ahead].flow]);
    const Flow& flow = flows_[crossings[i].flow];
    demands_[i].weight = crossings[i].weight * flow.path.priority * flow.moving;
    demands_[i].ceiling = may_rise && flow.level == old_level ? ceiling(flow) : flow.level;
    load += demands_[i].weight * flow.level;
  }
  return load;
}

inline double Solver::ceiling(const Flow& flow) {
  double level = flow.path.top_level;
  for (const Hop hop : flow.path.hops)
    level = std::min(level, resources_[hop.resource].level);
  return level;
}

inline void Solver::set_level(FlowId id, double level, double backdating, ResourceId by) {
  Flow& flow = flows_[id];
  const double change = (level - flow.level) * flow.path.priority * flow.moving;
  const double old_duration = flow.duration;
  flow.set_level(level, now_, backdating);
  if (flow.duration < old_duration) ends_.offer(id, std::max(now_, flow.end()));
  for (const Hop hop : flow.path.hops)
    if (hop.resource != by) change_load(hop.resource, change * hop.weight, backdating);
}

}  // namespace tutti::network
