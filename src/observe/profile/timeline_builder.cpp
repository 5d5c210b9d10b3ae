#include "observe/profile/timeline_builder.hpp"

#include <algorithm>

namespace tutti::observe {
namespace {

constexpr int most_exact_ranks = 1024;
constexpr std::size_t most_spans = 40'000;
constexpr std::size_t most_legs = 10'000;
constexpr sim::Time most_path_steps = 1000;

// The longest leg of each step of time stands for all that start in it.
std::vector<PathTree::Leg> in_steps(std::span<const PathTree::Leg> legs, sim::Time step) {
  if (step == 0) return {legs.begin(), legs.end()};
  std::vector<PathTree::Leg> steps;
  sim::Time time = 0;
  for (auto leg = legs.begin(); leg != legs.end();) {
    const sim::Time begin = time;
    PathTree::Leg longest = *leg;
    for (; leg != legs.end() && time / step == begin / step; time += leg++->duration) {
      if (leg->duration > longest.duration) longest = *leg;
    }
    longest.duration = time - begin;
    steps.push_back(longest);
  }
  return steps;
}

}  // namespace

TimelineBuilder::TimelineBuilder(int ranks) : ranks_(ranks) {
  if (ranks > most_exact_ranks)
    turn_to_cells();
  else
    latest_.resize(ranks);
}

void TimelineBuilder::turn_to_cells() {
  grid_.emplace(ranks_);
  // The latest first, so that the columns widen only once.
  for (; !spans_.empty(); spans_.pop_back())
    grid_->add(spans_.back().rank, spans_.back().activity, spans_.back().begin, spans_.back().end);
}

void TimelineBuilder::add_span(int rank, Activity activity, SiteId site, sim::Time begin,
                               sim::Time end) {
  if (grid_) return grid_->add(rank, activity, begin, end);
  Span* const previous = latest_[rank] == 0 ? nullptr : &spans_[latest_[rank] - 1];
  if (previous && previous->activity == activity && previous->site == site) {
    previous->end = end;
    return;
  }
  spans_.push_back({begin, end, rank, site, activity});
  latest_[rank] = spans_.size();
  if (spans_.size() > most_spans) turn_to_cells();
}

void TimelineBuilder::add_message(const Message& message, sim::Time arrived) {
  if (grid_) return;
  messages_.add({message.from, message.to, sim::to_seconds(message.sent), sim::to_seconds(arrived),
                 message.bytes});
}

void TimelineBuilder::add_visit(const Timeline::Visit& visit) {
  if (!grid_) visits_.add(visit);
}

Timeline TimelineBuilder::build(sim::Time end, std::span<const PathTree::Leg> critical_path,
                                sim::Time grain, std::span<const int> places) const {
  const auto shown = [&](const Span& span) -> Timeline::Span {
    return {span.rank, sim::to_seconds(span.begin), sim::to_seconds(span.end), span.activity,
            span.site == no_site ? -1 : places[span.site]};
  };

  const bool is_exact = grain == 0 && critical_path.size() <= most_legs;
  const sim::Time step = is_exact ? 0 : std::max(grain, end / most_path_steps + 1);
  Timeline timeline{.path_step = sim::to_seconds(step)};
  for (sim::Time time = 0; const PathTree::Leg& leg : in_steps(critical_path, step)) {
    timeline.critical_path.push_back(
        shown({time, time + leg.duration, leg.rank, leg.site, leg.activity}));
    time += leg.duration;
  }
  if (grid_) {
    timeline.cells = grid_->cells(end);
    return timeline;
  }
  std::ranges::transform(spans_, std::back_inserter(timeline.spans), shown);
  timeline.messages = messages_.items;
  timeline.visits = visits_.items;
  return timeline;
}

}  // namespace tutti::observe
