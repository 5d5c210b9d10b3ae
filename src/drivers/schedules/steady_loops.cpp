#include "drivers/schedules/steady_loops.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tutti::drivers {
namespace {

constexpr int shortest_loop = 32;

// A peer may have posted its next receive, and learns of a cut only at the end of a round.
constexpr int rounds_in_hand = 2;

}  // namespace

SteadyLoops::SteadyLoops(const kernel::Kernel& kernel, const kernel::LocalPort& port,
                         std::span<const machine::HostId> hosts, double tolerance)
    : kernel_(kernel), port_(port), tolerance_(tolerance), loops_of_rank_(kernel.ranks()) {
  std::vector<int> ranks(std::ranges::max(hosts) + 1);
  for (const machine::HostId host : hosts)
    fullest_node_ = std::max(fullest_node_, ++ranks[host]);
}

// Peers that go round the same ring several times may be in two of those loops at once.
int SteadyLoops::join(const coll::Repetition& repetition, int lane) {
  const Ring ring{repetition.size, repetition.first, repetition.last, lane};
  std::vector<int>& loops = loops_of_ring_[ring];
  const std::size_t earlier = joined_[{port_.rank(), ring}]++;
  if (earlier == loops.size()) {
    loops.push_back(static_cast<int>(loops_.size()));
    running_.push_back(loops.back());
    const int peers = repetition.size == kernel_.ranks() ? running_ranks_ : repetition.size;
    // What happens at a node's edge moves on by one rank in each round. Until it has crossed the
    // node, and come back as a wave of waiting, the ranks inside keep a pace of their own.
    const int settling = 2 * std::min(fullest_node_, repetition.size / 4);
    loops_.push_back({Pace(peers, settling), peers, repetition.rounds});
  }
  ++loops_of_rank_[port_.rank()];
  return loops[earlier];
}

void SteadyLoops::note_round(coll::Repetition& repetition, int lane) {
  if (repetition.done == 1 && repetition.rounds >= shortest_loop)
    repetition.mark = join(repetition, lane);
  if (repetition.mark < 0) return;

  Loop& loop = loops_[repetition.mark];
  if (loop.pace.note(repetition.done, kernel_.clock_of(port_.rank()))) {
    if (repetition.done == loop.rounds) {
      std::erase(running_, repetition.mark);
    } else if (repetition.done >= loop.next_look) {
      loop.next_look = repetition.done + std::max(repetition.done / 16, 2);
      try_to_skip();
    }
  }
  repetition.rounds = loop.rounds;
  if (repetition.done == loop.rounds) --loops_of_rank_[port_.rank()];
}

// Loops that run side by side share links, so all skip the same stretch of time.
void SteadyLoops::try_to_skip() {
  std::vector<double> paces;
  double stretch = std::numeric_limits<double>::infinity();
  for (const int index : running_) {
    const Loop& loop = loops_[index];
    const int spare = loop.rounds - loop.pace.ended_by_any() - rounds_in_hand;
    const std::optional<double> pace = loop.pace.steady(spare, tolerance_);
    if (spare <= 0 || !pace || *pace <= 0 || last_outside_ > loop.pace.judged_from()) return;
    paces.push_back(*pace);
    stretch = std::min(stretch, *pace * spare);
  }
  const double rounding = running_.size() > 1 ? std::ranges::max(paces) / 2 : 0;
  if (rounding > tolerance_ * (static_cast<double>(kernel_.now()) + stretch)) return;

  for (std::size_t at = 0; at < running_.size(); ++at) {
    Loop& loop = loops_[running_[at]];
    const auto skipped = static_cast<int>(std::lround(stretch / paces[at]));
    loop.rounds -= skipped;
    skipped_messages_ += static_cast<std::uint64_t>(skipped) * loop.peers;
  }
  skipped_time_ = std::min(skipped_time_ + sim::from_seconds(stretch / sim::second), sim::horizon);
}

}  // namespace tutti::drivers
