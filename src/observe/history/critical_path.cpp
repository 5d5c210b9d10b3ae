#include "observe/history/critical_path.hpp"

#include <algorithm>

namespace tutti::observe {
namespace {

// More computation than this between two polls is work, which the loop may be there for.
constexpr sim::Time longest_idling = 10 * sim::microsecond;

constexpr std::size_t roomy_legs = 1 << 17;
constexpr sim::Time most_grains = 4096;

}  // namespace

CriticalPath::Mark CriticalPath::extend(Mark mark, kernel::Rank rank, Activity activity,
                                        SiteId site, sim::Time until) {
  if (until <= mark.time) return mark;
  if (!keeps_legs_) return {until};
  return {until, tree_.extend(mark.path, {until - mark.time, rank, site, activity})};
}

void CriticalPath::go_on(kernel::Rank rank, Activity activity, SiteId site, sim::Time until) {
  Chains& chains = ranks_[rank];
  if (until <= chains.program.time) return;
  if (chains.spin && activity == Activity::computing) {
    chains.spin->computed += until - chains.program.time;
    if (chains.spin->computed > longest_idling) chains.spin.reset();
  }
  chains.program = extend(chains.program, rank, activity, site, until);
  prune_if_large(until);
}

void CriticalPath::start(kernel::RequestId id, kernel::Turn turn, SiteId site, sim::Time now,
                         sim::Time time) {
  Chains& chains = ranks_[turn.rank];

  // A progress task that nothing has woken just now was waiting for its rank to call MPI.
  const bool follows_program = turn.token == kernel::program_token || chains.tasks.time < now;
  Mark origin = follows_program ? chains.program : chains.tasks;
  origin = extend(origin, turn.rank, Activity::waiting, site, now);
  origin = extend(origin, turn.rank, Activity::transferring, site, time);
  if (turn.token != kernel::program_token) chains.tasks = origin;
  origins_[id] = origin;
  prune_if_large(now);
}

void CriticalPath::match(kernel::RequestId send, kernel::RequestId receive, bool left_early) {
  const Mark sent = origins_[send];
  const Mark later = origins_[receive].time > sent.time ? origins_[receive] : sent;
  origins_[send] = later;
  origins_[receive] = left_early ? sent : later;
}

void CriticalPath::wake(kernel::Turn turn, kernel::RequestId id, SiteId site, sim::Time now) {
  Chains& chains = ranks_[turn.rank];
  const Mark arrival = extend(origins_[id], turn.rank, Activity::transferring, site, now);
  if (turn.token == kernel::program_token) {
    if (arrival.time > chains.program.time) chains.program = arrival;
    chains.spin.reset();
  } else {
    // The rank may still be busy with earlier messages.
    const Mark own = std::ranges::max(chains.tasks, chains.program, {}, &Mark::time);
    chains.tasks = std::ranges::max(own, arrival, {}, &Mark::time);
  }
  prune_if_large(now);
}

void CriticalPath::show(kernel::Rank rank, kernel::RequestId id, bool probed, SiteId site,
                        sim::Time now) {
  std::optional<Spin>& spin = ranks_[rank].spin;
  if (spin && spin->probes == probed)
    spin->news = extend(origins_[id], rank, Activity::transferring, site, now);
}

void CriticalPath::poll(kernel::Rank rank, kernel::Poll kind, bool found, SiteId site,
                        sim::Time now) {
  Chains& chains = ranks_[rank];
  if (!found) {
    chains.spin = Spin{.probes = kind == kernel::Poll::probe};
    return;
  }
  if (chains.spin && chains.spin->news.time > 0)
    chains.program = extend(chains.spin->news, rank, Activity::waiting, site, now);
  chains.spin.reset();
}

// The grain grows with the run, and further only if the chains would not fit otherwise.
void CriticalPath::prune_if_large(sim::Time now) {
  if (tree_.size() < prune_at_) return;
  std::vector<PathTree::Path*> paths;
  for (Chains& chains : ranks_) {
    paths.push_back(&chains.program.path);
    paths.push_back(&chains.tasks.path);
    if (chains.spin) paths.push_back(&chains.spin->news.path);
  }
  for (Mark& origin : origins_.all())
    paths.push_back(&origin.path);

  const std::size_t room = roomy_legs + 2 * paths.size();
  const sim::Time finest = std::max<sim::Time>(now / most_grains, 1);
  if (grain_ > 0) grain_ = std::max(grain_, finest);
  tree_.keep_only(paths, grain_);
  while (tree_.size() > room && grain_ <= now) {
    grain_ = grain_ > now / 4 ? now + 1 : std::max(4 * grain_, finest);
    tree_.keep_only(paths, grain_);
  }
  prune_at_ = std::max(prune_at_, 2 * (tree_.size() + paths.size()));
}

}  // namespace tutti::observe
