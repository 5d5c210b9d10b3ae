#include "tools/tune/winners.hpp"

#include <algorithm>
#include <bit>

namespace tutti::tools::tune {
namespace {

// The worst mean that may win the round; nothing if the default stays.
std::optional<double> mean_to_win(const Judge& judge, const Round& round) {
  const auto best = std::ranges::find_if(
      round.contenders, [&](const Contender& one) { return judge.is_steady(one.score); });
  if (best == round.contenders.end() || best->score.mean >= judge.bar()) return std::nullopt;
  return std::min(best->score.mean * (1 + judge.margin() / 2), judge.bar());
}

// The rounds in a row that an algorithm may win.
struct Streak {
  std::string algorithm;
  std::size_t rounds = 0;
  double overall = 0;

  bool beats(const Streak& other) const {
    return rounds != other.rounds ? rounds > other.rounds : overall < other.overall;
  }
};

Streak streak_of(Judge& judge, const std::string& algorithm, std::span<const Round> rounds) {
  constexpr double rounding = 1 + 1e-9;
  Streak streak{algorithm};
  for (const Round& round : rounds) {
    const std::optional<double> limit = mean_to_win(judge, round);
    if (!limit) break;
    const std::optional<Score> score = judge.score(algorithm, round.sample, *limit * rounding);
    if (!score) break;
    ++streak.rounds;
    streak.overall += score->overall();
  }
  return streak;
}

// Later rounds' best are tried too, since their parameters may suit more sizes.
Streak longest_streak(Judge& judge, std::span<const Round> rounds) {
  Streak longest;
  const auto consider = [&](const Contender& contender) {
    const Streak streak = streak_of(judge, contender.algorithm, rounds);
    if (streak.beats(longest)) longest = streak;
  };
  std::ranges::for_each(rounds.front().contenders, consider);
  for (const Round& round : rounds.subspan(1)) {
    if (!round.contenders.empty()) consider(round.contenders.front());
  }
  return longest;
}

// A streak lasts as long as it is good enough, and so may end with rounds that the next one wins.
void hand_over_early(Judge& judge, const std::vector<Round>& rounds,
                     std::vector<std::string>& winners) {
  for (std::size_t next = winners.size(); next-- > 1;) {
    std::string& winner = winners[next - 1];
    if (winner.empty() || winners[next].empty() || winner == winners[next]) continue;
    const std::span<const Round> round(&rounds[next - 1], 1);
    if (streak_of(judge, winners[next], round).beats(streak_of(judge, winner, round)))
      winner = winners[next];
  }
}

// A round figure about half way, by ratio. It is whole elements of any usual type.
coll::Count size_between(coll::Count low, coll::Count high) {
  const coll::Count middle = high > 3 * low ? 2 * low : (low + high) / 2;
  const auto power = static_cast<coll::Count>(std::bit_floor(static_cast<std::uint64_t>(middle)));
  const coll::Count grain = std::max<coll::Count>(power / 8, 16);
  return middle / grain * grain;
}

}  // namespace

std::vector<std::string> choose_winners(Judge& judge, const std::vector<Round>& rounds) {
  std::vector<std::string> winners;
  while (winners.size() < rounds.size()) {
    const Streak streak = longest_streak(judge, std::span(rounds).subspan(winners.size()));
    winners.insert(winners.end(), std::max<std::size_t>(streak.rounds, 1), streak.algorithm);
  }
  hand_over_early(judge, rounds, winners);
  return winners;
}

coll::Count find_crossover(Judge& judge, coll::Count low, const std::string& low_winner,
                           coll::Count high, const std::string& high_winner) {
  const auto mean_of = [&](const std::string& algorithm, coll::Count bytes, double limit) {
    if (algorithm.empty()) return judge.bar();
    const std::optional<Score> score = judge.score(algorithm, {&bytes, 1}, limit);
    return score ? score->mean : unlimited;
  };
  const auto is_costly = [&](const std::string& algorithm) {
    return judge.is_costly(algorithm, {&high, 1});
  };

  const bool must_save = is_costly("") || is_costly(low_winner) || is_costly(high_winner);
  for (int steps = must_save ? 1 : 3; steps > 0; --steps) {
    const coll::Count middle = size_between(low, high);
    if (middle <= low || middle >= high) break;
    const double to_beat = mean_of(low_winner, middle, 1);
    const bool takes_over = mean_of(high_winner, middle, std::min(to_beat, 1.0)) < to_beat;
    (takes_over ? high : low) = middle;
  }
  return high;
}

}  // namespace tutti::tools::tune
