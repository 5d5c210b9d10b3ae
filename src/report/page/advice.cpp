#include "report/page/advice.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace tutti::report {
namespace {

// Of the run's time. Less is not worth a user's attention.
constexpr double least_gain = 0.01;

struct Proposal {
  std::string collective;
  std::string choice;
  double gain = 0;
};

// Each collective's most promising one comes before any second.
std::vector<Proposal> propose(const observe::Profile& profile, std::span<const Rivalry> rivalries) {
  std::map<std::pair<std::string, std::string>, double> gains;
  for (std::size_t row = 0; row < rivalries.size(); ++row) {
    for (const auto& [algorithm, gain] : rivalries[row].gains)
      gains[{profile.collectives[row].collective, algorithm}] += gain;
  }
  std::vector<Proposal> proposals;
  for (const auto& [key, gain] : gains) {
    if (gain >= least_gain) proposals.push_back({key.first, key.first + "=" + key.second, gain});
  }
  std::ranges::stable_sort(proposals, std::greater(), &Proposal::gain);
  std::set<std::string> seen;
  std::vector<Proposal> firsts;
  std::vector<Proposal> others;
  for (const Proposal& proposal : proposals)
    (seen.insert(proposal.collective).second ? firsts : others).push_back(proposal);
  firsts.insert(firsts.end(), others.begin(), others.end());
  return firsts;
}

std::size_t affordable_proposals(const Replayer& replayer) {
  constexpr std::uint64_t longest_run = 2'000'000;
  constexpr std::uint64_t for_short_runs = 300'000;
  constexpr std::uint64_t most = 6;
  if (replayer.work() == 0 || replayer.work() > longest_run) return 0;
  return std::clamp<std::uint64_t>(for_short_runs / replayer.work(), 1, most);
}

// Only a gain that is well above the replays' own error counts. Nothing if they cannot tell.
std::optional<sim::Time> saving_of(const std::string& choice, Replayer& replayer) {
  const sim::Time real = sim::from_seconds(replayer.run().profile.predicted);
  scenario::Scenario scenario = replayer.run().scenario;
  scenario.algorithms.push_back(choice);
  const std::optional<sim::Time> changed = replayer.time_in(scenario, real);
  if (!changed) return std::nullopt;
  if (*changed >= real) return 0;
  const std::optional<sim::Time> plain = replayer.plain_time();
  if (!plain) return std::nullopt;
  const sim::Time saving = std::min(*plain, real) - *changed;
  return saving > 3 * std::abs(*plain - real) ? saving : 0;
}

}  // namespace

std::vector<Advice> advise(Replayer& replayer, std::span<const Rivalry> rivalries) {
  const FinishedRun& run = replayer.run();
  std::size_t replays = affordable_proposals(replayer);
  std::map<std::string, Advice> best;
  for (const Proposal& proposal : propose(run.profile, rivalries)) {
    Advice advice{proposal.choice};
    if (replays > 0) {
      --replays;
      advice.saving = saving_of(advice.choice, replayer);
    }
    const auto [entry, is_new] = best.try_emplace(proposal.collective, advice);
    if (!is_new && advice.saving.value_or(0) > entry->second.saving.value_or(0))
      entry->second = advice;
  }

  std::vector<Advice> list;
  for (const auto& [collective, advice] : best) {
    if (!advice.saving || sim::to_seconds(*advice.saving) >= least_gain * run.profile.predicted)
      list.push_back(advice);
  }
  std::ranges::stable_sort(list, std::greater(), &Advice::saving);
  return list;
}

}  // namespace tutti::report
