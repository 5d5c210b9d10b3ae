#include "tools/tune/contest.hpp"

#include <algorithm>
#include <bit>

#include "drivers/schedules/thinning.hpp"
#include "frontends/loader/load.hpp"
#include "tools/tune/assumptions.hpp"
#include "tools/tune/formats/format.hpp"
#include "tools/tune/winners.hpp"

namespace tutti::tools::tune {
namespace {

std::vector<Round> play_rounds(const Contest& contest, const Format& format, Judge& judge) {
  const Terms& terms = contest.terms;
  const double most_messages =
      terms.most_messages > 0 ? 1.0 * terms.most_messages * contest.ranks() : unlimited;
  Search search(judge, format.families(contest.collective, contest.ranks()), most_messages);
  if (!format.can_test_size(contest.collective))
    return {{contest.sizes, search.run(contest.sizes)}};

  std::vector<Round> rounds;
  for (const coll::Count& bytes : contest.sizes)
    rounds.push_back({{&bytes, 1}, search.run({&bytes, 1})});
  return rounds;
}

// A size speaks for all from the power of two below it to the one above.
Range surroundings_of(coll::Count bytes, const std::string& algorithm) {
  const auto from = static_cast<coll::Count>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
  return {from, std::max<coll::Count>(2 * from, 1), algorithm};
}

std::vector<Range> ranges_of(const Contest& contest, const std::vector<std::string>& winners,
                             Judge& judge) {
  constexpr int widest_step = 4;
  std::vector<Range> ranges{surroundings_of(contest.sizes.front(), winners.front())};
  for (std::size_t index = 1; index < winners.size(); ++index) {
    const coll::Count low = contest.sizes[index - 1];
    const coll::Count high = contest.sizes[index];
    Range next = surroundings_of(high, winners[index]);
    if (high > widest_step * low) {
      ranges.push_back(next);
    } else if (next.algorithm == ranges.back().algorithm) {
      ranges.back().to = next.to;
    } else {
      next.from = find_crossover(judge, low, ranges.back().algorithm, high, next.algorithm);
      ranges.back().to = next.from;
      ranges.push_back(next);
    }
  }
  if (contest.open_below) ranges.front().from = 0;
  if (contest.open_above) ranges.back().to = endless;
  return ranges;
}

// The default's time stands in for that of one that cannot take the call.
double seconds_of(Judge& judge, const std::string& algorithm, coll::Count bytes) {
  return judge.default_at(bytes).seconds *
         judge.score(algorithm, {&bytes, 1}).value_or(Score{}).mean;
}

Heat heat_of(Judge& judge, const Round& round, const std::string& winner, coll::Count bytes) {
  Heat heat{bytes, judge.default_at(bytes), judge.default_at(bytes)};
  if (!winner.empty()) heat.chosen = {winner, seconds_of(judge, winner, bytes)};
  for (const Contender& contender : round.contenders)
    heat.finishers.push_back({contender.algorithm, seconds_of(judge, contender.algorithm, bytes)});
  std::ranges::stable_sort(heat.finishers, {}, &Finisher::seconds);
  return heat;
}

Bill bill_of(const Contest& contest, const std::vector<Heat>& heats, Judge& judge) {
  Bill bill;
  for (const Use& use : contest.uses) {
    const Heat& heat = *std::ranges::find(heats, use.bytes, &Heat::bytes);
    const auto calls = static_cast<double>(use.calls);
    bill.as_run += calls * seconds_of(judge, use.algorithm, use.bytes);
    bill.by_default += calls * heat.by_default.seconds;
    bill.tuned += calls * heat.chosen.seconds;
  }
  return bill;
}

// Plays again with one more assumption. The judge remembers its times, so only what is new is run.
double gain_by(const Assumption& assumption, const Contest& contest, const std::vector<Heat>& heats,
               Judge& judge) {
  Terms terms = contest.terms;
  terms.*assumption.is_made = true;
  const std::vector<Round> rounds = play_rounds(contest, *make_format(terms), judge);
  const std::vector<std::string> winners = choose_winners(judge, rounds);
  double gain = 1;
  for (std::size_t index = 0; index < rounds.size(); ++index) {
    for (const coll::Count bytes : rounds[index].sample) {
      const double without = std::ranges::find(heats, bytes, &Heat::bytes)->chosen.seconds;
      gain = std::max(gain, without / seconds_of(judge, winners[index], bytes));
    }
  }
  return gain;
}

std::vector<Prospect> prospects_of(const Contest& contest, const std::vector<Heat>& heats,
                                   Judge& judge) {
  std::vector<Prospect> prospects;
  for (const Assumption& assumption : assumptions) {
    if (contest.terms.*assumption.is_made) continue;
    const double gain = gain_by(assumption, contest, heats, judge);
    if (gain > 1 + judge.margin()) prospects.push_back({std::string(assumption.option), gain});
  }
  return prospects;
}

}  // namespace

// Most candidates are ruled out quickly. A few cost as much as the default, and so does finding
// where one winner gives way to the next.
Effort effort_of(const Contest& contest) {
  constexpr double like_the_default = 4;
  constexpr double seconds_for_a_rank = 400e-6;  // at one size, of all the others
  const scenario::Scenario scenario = loader::load(contest.clusters.front());
  coll::Chooser chooser = chooser_for(contest.terms, scenario);
  const drivers::CollectiveTimer timer(scenario, chooser, contest.collective);
  Effort effort;
  for (const coll::Count bytes : contest.sizes) {
    const Workload usual = estimate_workload(timer, timer.plan("", bytes), bytes);
    const double sampled =
        usual.rounds >= fewest_thinned ? 1.0 * drivers::Thinning::sampled_rounds / usual.rounds : 1;
    effort.seconds +=
        like_the_default * sampled * usual.seconds + seconds_for_a_rank * contest.ranks();
    effort.bytes = std::max(effort.bytes, usual.bytes);
  }
  effort.seconds *= static_cast<double>(contest.clusters.size());
  return effort;
}

Outcome hold(const Contest& contest) {
  const std::unique_ptr<Format> format = make_format(contest.terms);
  Judge judge(contest);
  const std::vector<Round> rounds = play_rounds(contest, *format, judge);
  const std::string imposed = format->imposed(contest.collective);
  const std::vector<std::string> winners =
      imposed.empty() ? choose_winners(judge, rounds) : std::vector(rounds.size(), imposed);

  Outcome outcome{contest.collective, contest.ranks()};
  for (std::size_t index = 0; index < rounds.size(); ++index) {
    for (const coll::Count bytes : rounds[index].sample)
      outcome.heats.push_back(heat_of(judge, rounds[index], winners[index], bytes));
  }
  if (format->can_test_size(contest.collective))
    outcome.ranges = ranges_of(contest, winners, judge);
  else
    outcome.ranges.push_back({.algorithm = winners.front()});
  outcome.bill = bill_of(contest, outcome.heats, judge);
  if (format->heeds_assumptions()) outcome.prospects = prospects_of(contest, outcome.heats, judge);
  return outcome;
}

}  // namespace tutti::tools::tune
