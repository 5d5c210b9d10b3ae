#include "report/page/advice.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <new>
#include <set>

#include "base/input_error.hpp"
#include "drivers/replay/trace_driver.hpp"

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

class Replayer {
 public:
  explicit Replayer(const FinishedRun& run) : run_(run) {
    constexpr std::uint64_t actions_for_a_message = 2;
    if (!run.trace.path.empty())
      work_ = run.messages + run.scenario.ranks() + run.trace.actions / actions_for_a_message;
  }

  // Work is counted in messages, so that a page is the same on any machine.
  std::size_t affordable() const {
    constexpr std::uint64_t longest_run = 2'000'000;
    constexpr std::uint64_t for_short_runs = 300'000;
    constexpr std::uint64_t most = 6;
    if (work_ == 0 || work_ > longest_run) return 0;
    return std::clamp<std::uint64_t>(for_short_runs / work_, 1, most);
  }

  // A trace lacks a few costs, such as packing. So a replay is compared with another, and only a
  // gain that is well above their error counts. Nothing if the replays cannot tell.
  std::optional<sim::Time> saving_of(const std::string& choice) {
    const sim::Time real = sim::from_seconds(run_.profile.predicted);
    const std::optional<sim::Time> changed = replay(choice, real);
    if (!changed) return std::nullopt;
    if (*changed >= real) return 0;
    if (!plain_) plain_ = replay("", 2 * real);
    if (!plain_) return std::nullopt;
    const sim::Time saving = std::min(*plain_, real) - *changed;
    return saving > 3 * std::abs(*plain_ - real) ? saving : 0;
  }

 private:
  // Gives the limit if it goes past that, and nothing if it is stuck or takes far more work.
  std::optional<sim::Time> replay(const std::string& choice, sim::Time limit) const try {
    scenario::Scenario scenario = run_.scenario;
    if (!choice.empty()) scenario.algorithms.push_back(choice);
    trace::Trace trace(run_.trace.path, scenario.ranks());
    engine::Engine engine(scenario);
    drivers::TraceDriver driver(engine.kernel(), scenario, trace);

    const std::uint64_t most_work = 4 * work_ + 100'000;
    const engine::Result result = engine.run(driver, {limit, most_work, 8 * most_work});
    if (result.stop == engine::Stop::done) return result.time;
    return result.stop == engine::Stop::time_limit ? std::optional(limit) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // such as for a route that the platform does not have
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }

  const FinishedRun& run_;
  std::uint64_t work_ = 0;  // of one replay; 0 without a trace
  std::optional<sim::Time> plain_;
};

}  // namespace

std::vector<Advice> advise(const FinishedRun& run, std::span<const Rivalry> rivalries) {
  Replayer replayer(run);
  std::size_t replays = replayer.affordable();
  std::map<std::string, Advice> best;
  for (const Proposal& proposal : propose(run.profile, rivalries)) {
    Advice advice{proposal.choice};
    if (replays > 0) {
      --replays;
      advice.saving = replayer.saving_of(advice.choice);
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
