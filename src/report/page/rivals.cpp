#include "report/page/rivals.hpp"

#include <algorithm>

#include "coll/inter/schedules.hpp"
#include "drivers/schedules/collective_timer.hpp"

namespace tutti::report {
namespace {

// Work is counted in messages, so that a page is the same on any machine. This is what a trial
// takes besides: each rank is set up, and may go through a block for every other rank.
std::uint64_t work_without_messages(coll::Collective collective, std::uint64_t ranks) {
  const coll::Traits& traits = traits_of(collective);
  const bool has_blocks =
      traits.input == coll::Extent::each_rank || traits.output == coll::Extent::each_rank;
  return 50 + 2 * ranks + ranks * ranks / (has_blocks ? 16 : 128);
}

// A quarter of the run's own work, and some for a short run. That is less with many ranks, whose
// messages contend and so take longer to simulate.
std::uint64_t budget_for(std::uint64_t messages, int ranks) {
  constexpr std::uint64_t for_a_short_run = 40'000;
  constexpr int few_ranks = 64;
  return messages / 4 + for_a_short_run * few_ranks / std::max(ranks, few_ranks);
}

// A trial cannot stand for a call that depends on the program's neighbours, or on two groups.
bool can_be_tried(coll::Collective collective, const std::string& algorithm) {
  return traits_of(collective).output != coll::Extent::each_neighbor &&
         algorithm != coll::plan_between_groups(collective).algorithm;
}

// The part of the run that the calls take of the mean rank, once all have come.
double share_of_run(const observe::CollectiveProfile& calls, const observe::Profile& profile) {
  return profile.predicted > 0 ? calls.after_last * calls.ranks / profile.ranks / profile.predicted
                               : 0;
}

class Jury {
 public:
  Jury(const scenario::Scenario& scenario, coll::Chooser& chooser, std::uint64_t budget)
      : scenario_(scenario), chooser_(chooser), budget_(budget) {}

  // `whole` is the share of all calls of this collective. A rival may be slower at these calls as
  // long as it could make up for that at the others.
  Rivalry judge(const observe::CollectiveProfile& calls, std::span<const int> members, double share,
                double whole) {
    const coll::Collective collective = coll::parse_collective(calls.collective);
    if (!can_be_tried(collective, calls.algorithm)) return {};
    std::vector<std::string> rivals;
    for (const coll::Algorithm* algorithm : chooser_.library().usable(collective))
      if (algorithm->name != calls.algorithm) rivals.emplace_back(algorithm->name);
    const int count = static_cast<int>(rivals.size());

    const Lap first =
        time({collective, calls.bytes, members}, calls.algorithm, {.messages = budget_ / 3});
    if (!first.time) return {.rivals = count, .unjudged = first.cut_short ? count : 0};

    Rivalry rivalry{.as_run = first.time, .best_time = *first.time, .rivals = count};
    constexpr double most_lag = 8;
    const double lag = share > 0 ? std::min(whole / share, most_lag) : 1;
    const sim::Time limit = sim::from_seconds(lag * sim::to_seconds(*first.time));
    for (int left = count; const std::string& rival : rivals) {
      // One that sends far more than the others must use up neither their turn nor the memory.
      constexpr std::uint64_t largest_share = 1 << 20;
      const std::uint64_t work =
          std::max(std::min(2 * budget_ / left--, largest_share), 2 * first.work);
      const Lap lap =
          time({collective, calls.bytes, members}, rival, {limit, std::min(work, budget_)});
      if (lap.cut_short) ++rivalry.unjudged;
      const sim::Time taken = lap.time.value_or(limit);
      if ((lap.time || lap.too_slow) && *first.time > 0)
        rivalry.gains[rival] = share * (1 - sim::to_seconds(taken) / sim::to_seconds(*first.time));
      if (!lap.time || *lap.time >= rivalry.best_time) continue;
      rivalry.best = rival;
      rivalry.best_time = *lap.time;
    }
    return rivalry;
  }

 private:
  struct Course {
    coll::Collective collective;
    std::uint64_t bytes;
    std::span<const int> members;
  };

  struct Lap {
    std::optional<sim::Time> time;  // none if it cannot take the call, or goes past the allowance
    bool cut_short = false;         // for its work, not for its time
    bool too_slow = false;
    std::uint64_t work = 0;
  };

  Lap time(const Course& course, const std::string& algorithm, engine::Limits limits) {
    const std::uint64_t start = work_without_messages(course.collective, course.members.size());
    if (limits.messages < 2 * start) return {.cut_short = true};
    limits.messages -= start;

    const std::optional<engine::Result> result = play(course, algorithm, limits);
    const std::uint64_t messages = result ? result->traffic.messages : 0;
    budget_ -= std::min(budget_, start + messages);
    if (result && result->stop == engine::Stop::done)
      return {.time = result->time, .work = start + messages};
    const bool cut_short = messages > limits.messages;
    return {std::nullopt, cut_short, !cut_short && messages > 0, start + messages};
  }

  std::optional<engine::Result> play(const Course& course, const std::string& algorithm,
                                     engine::Limits limits) try {
    scenario::Scenario part{scenario_.options, scenario_.machine, {}, scenario_.model};
    for (const int rank : course.members) {
      part.hosts.push_back(scenario_.hosts[rank]);
      part.cores.push_back(scenario_.cores[rank]);
    }
    const drivers::CollectiveTimer timer(std::move(part), chooser_, course.collective);
    const auto bytes = static_cast<coll::Count>(course.bytes);
    const coll::Plan& plan = timer.plan(algorithm, bytes);
    if (plan.fell_back) return std::nullopt;
    return timer.time(plan, bytes, limits);
  } catch (const InputError&) {
    return std::nullopt;  // such as for a route that the platform does not have
  }

  const scenario::Scenario& scenario_;
  coll::Chooser& chooser_;
  std::uint64_t budget_;
};

}  // namespace

std::vector<Rivalry> time_rivals(const scenario::Scenario& scenario, coll::Chooser& chooser,
                                 const observe::Profile& profile, std::uint64_t messages) {
  Jury jury(scenario, chooser, budget_for(messages, scenario.ranks()));
  std::vector<Rivalry> rivalries;
  rivalries.reserve(profile.collectives.size());
  std::map<std::string, double> shares;
  for (const observe::CollectiveProfile& calls : profile.collectives)
    shares[calls.collective] += share_of_run(calls, profile);
  for (const observe::CollectiveProfile& calls : profile.collectives) {
    rivalries.push_back(jury.judge(calls, profile.groups[calls.group], share_of_run(calls, profile),
                                   shares[calls.collective]));
  }
  return rivalries;
}

}  // namespace tutti::report
