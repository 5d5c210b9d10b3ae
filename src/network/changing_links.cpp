#include "network/changing_links.hpp"

#include <algorithm>

namespace tutti::network {

ChangingLinks::ChangingLinks(const std::vector<machine::ChangingLink>& links, PathFinder& paths,
                             Flows& flows, Resources& resources, Solver& solver)
    : paths_(paths), flows_(flows), resources_(resources), solver_(solver) {
  for (const machine::ChangingLink& link : links)
    figures_.emplace(link.id, Figure{.source = link});
}

const PathFinder::Found& ChangingLinks::find(sim::Time now, machine::HostId from,
                                             machine::HostId to) {
  met_.clear();
  transfer_ = {from, to};
  paths_.compute(from, to, found_, [&](machine::Route& route, bool forward) {
    update_route(route, now);
    if (forward)
      transfer_.narrowest = std::ranges::min(route, {}, &machine::Link::bandwidth).bandwidth;
  });
  return found_;
}

// A figure changes only while no flow is on its link, so the capacity can simply be set.
void ChangingLinks::update_route(machine::Route& route, sim::Time now) {
  for (machine::Link& link : route) {
    const auto [first, last] = figures_.equal_range(link.id);
    for (auto entry = first; entry != last; ++entry) {
      Figure& figure = entry->second;
      if (now >= figure.until) {
        const machine::Profile::Stretch stretch = figure.source.profile->at(sim::to_seconds(now));
        figure.value = stretch.value;
        figure.until = std::max(sim::from_seconds(stretch.until), now + 1);
      }
      link.*figure.source.figure = figure.value;
      met_.push_back(&figure);
    }
    if (first != last && link.sharing == machine::Sharing::shared)
      resources_[resources_.find_or_add(link)].capacity = link.bandwidth * full_weight;
  }
}

void ChangingLinks::follow(FlowId id) {
  if (id >= transfers_.size()) transfers_.resize(2 * std::size_t{id} + 1);
  transfers_[id] = transfer_;
  for (Figure* figure : met_) {
    if (figure->followers.size() == figure->followers.capacity()) {
      drop_ended(*figure);
      figure->followers.reserve(2 * figure->followers.size());
    }
    figure->followers.push_back({flows_[id].serial, id});
    await_change(*figure);
  }
}

void ChangingLinks::await_change(Figure& figure) {
  if (figure.awaited || figure.followers.empty() || figure.until > sim::horizon) return;
  figure.awaited = true;
  changes_.push(figure.until, &figure);
}

void ChangingLinks::drop_ended(Figure& figure) {
  std::erase_if(figure.followers,
                [this](Follower one) { return flows_[one.flow].serial != one.serial; });
}

void ChangingLinks::apply_changes(sim::Time now) {
  std::vector<Figure*> changed;
  std::vector<FlowId> affected;
  while (changes_.next_time() == now) {
    Figure& figure = *changed.emplace_back(changes_.pop());
    figure.awaited = false;
    drop_ended(figure);
    for (const Follower follower : figure.followers)
      affected.push_back(follower.flow);
  }
  std::ranges::sort(affected);
  affected.erase(std::unique(affected.begin(), affected.end()), affected.end());

  std::vector<FlowId> moving = affected;
  std::erase_if(moving, [&](FlowId id) { return flows_[id].moving == 0; });
  solver_.lift(moving);
  for (const FlowId id : affected)
    renew_path(id, now);
  solver_.put_back(moving);
  for (Figure* figure : changed)
    await_change(*figure);
}

// A flow that moves has the duration of its top level, before and after.
void ChangingLinks::renew_path(FlowId id, sim::Time now) {
  Flow& flow = flows_[id];
  const Course transfer = transfers_[id];
  Path path = find(now, transfer.from, transfer.to).path;
  path.top_level = std::min(path.top_level, transfer.narrowest / path.priority);
  if (flow.moving > 0) {
    const double old_rate = flow.path.top_level * flow.path.priority;
    const double new_rate = path.top_level * path.priority;
    const auto past = static_cast<double>(now - flow.lead.started);
    flow.duration = past + (flow.duration - past) * old_rate / new_rate;
  }
  flow.path = std::move(path);
}

}  // namespace tutti::network
