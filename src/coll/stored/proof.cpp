#include "coll/stored/proof.hpp"

#include <numeric>

#include "coll/sample.hpp"
#include "coll/stored/player.hpp"
#include "coll/verify/definition.hpp"
#include "coll/verify/machine.hpp"

namespace tutti::coll::stored {
namespace {

// Finds the place in a block at which each scratch area starts. Every step ties two areas to each
// other, and the inputs and outputs start at 0.
class Phases {
 public:
  explicit Phases(const StoredSchedule& schedule) : chunks_(schedule.chunks), areas_(1) {
    for (const RankSteps& rank : schedule.ranks) {
      firsts_.push_back(areas_.size());
      areas_.resize(areas_.size() + rank.scratch().size());
    }
    for (std::size_t area = 0; area < areas_.size(); ++area)
      areas_[area].anchor = area;
  }

  // False if the two cannot be at the same place in a block.
  bool tie(int rank, Buffer one, int other_rank, Buffer other) {
    Tie left = resolve(number_of(rank, one.area));
    Tie right = resolve(number_of(other_rank, other.area));
    left.distance += one.offset;
    right.distance += other.offset;
    if (left.anchor < right.anchor) std::swap(left, right);
    const Count distance = ((right.distance - left.distance) % chunks_ + chunks_) % chunks_;
    if (left.anchor == right.anchor) return distance == 0;
    areas_[left.anchor] = {right.anchor, distance};
    return true;
  }

  Count of(int rank, Area area) { return resolve(number_of(rank, area)).distance; }

 private:
  struct Tie {
    std::size_t anchor = 0;
    Count distance = 0;
  };

  std::size_t number_of(int rank, Area area) const {
    return area < Area::first_scratch ? 0 : firsts_[rank] + scratch_number(area);
  }

  // Halves the path on the way.
  Tie resolve(std::size_t area) {
    Count distance = 0;
    for (; areas_[area].anchor != area; area = areas_[area].anchor) {
      const Tie above = areas_[areas_[area].anchor];
      areas_[area] = {above.anchor, (areas_[area].distance + above.distance) % chunks_};
      distance = (distance + areas_[area].distance) % chunks_;
    }
    return {area, distance};
  }

  Count chunks_;
  std::vector<Tie> areas_;
  std::vector<std::size_t> firsts_;  // by rank
};

void find_phases(StoredSchedule& schedule) {
  const std::vector<std::vector<StepId>> partners = pair_messages(schedule);
  Phases phases(schedule);
  bool aligned = true;
  for (int rank = 0; rank < schedule.size(); ++rank) {
    const RankSteps& own = schedule.ranks[rank];
    for (StepId id = 0; id < own.steps().size(); ++id) {
      const Step& step = own.steps()[id];
      const bool sends = step.kind == Step::Kind::send;
      const int peer = sends ? step.peer : rank;
      const RankSteps& other = schedule.ranks[peer];
      const Step& writer = sends ? other.steps()[partners[rank][id]] : step;
      for_each_run(own.sources(step), other.targets(writer), [&](Buffer from, Buffer to) {
        aligned = phases.tie(rank, from, peer, to) && aligned;
      });
      aligned = aligned && step.padding % schedule.chunks == 0;
    }
  }
  schedule.properties = {.takes_any_count = aligned};
  for (int rank = 0; rank < schedule.size(); ++rank) {
    std::vector<Count>& own = schedule.properties.phases.emplace_back();
    for (const Buffer area : schedule.ranks[rank].scratch())
      own.push_back(phases.of(rank, area.area));
  }
}

// The verifier's own limit is too high for chunks, each of which may be large.
void check_scratch(const StoredSchedule& schedule) {
  constexpr Count most_blocks_for_a_rank = 256;
  for (const RankSteps& rank : schedule.ranks) {
    Count left = most_blocks_for_a_rank * schedule.size() * schedule.chunks;
    for (const Step& step : rank.steps()) {
      if (step.kind != Step::Kind::scratch || (left -= count_of(rank.targets(step))) >= 0) continue;
      schedule.refuse(step.line, "a rank's scratch space may be at most {} blocks",
                      most_blocks_for_a_rank * schedule.size());
    }
  }
}

std::string in_chunks(std::string text) {
  for (std::size_t at = 0; (at = text.find("unit", at)) != std::string::npos;)
    text.replace(at, 4, "chunk");
  return text;
}

}  // namespace

void prove(StoredSchedule& schedule) {
  check_scratch(schedule);
  find_phases(schedule);

  const int ranks = schedule.size();
  const CartesianSurroundings ring(Layout{std::vector<Place>(ranks)}, {ranks}, true);
  std::vector<Call> calls;
  calls.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    calls.push_back(
        sample_call(schedule.collective, ranks, rank, schedule.root, schedule.chunks, ring, 1));
  }

  std::vector<std::vector<std::uint32_t>> lines(ranks);
  std::uint32_t blamed = 0;
  verify::Machine machine;
  machine.name_steps([&](int rank, std::uint32_t step) {
    const std::uint32_t line = step > 0 && step <= lines[rank].size() ? lines[rank][step - 1] : 0;
    if (blamed == 0) blamed = line;
    if (line == 0) return fmt::format("rank {}, at the end", rank);
    return line == blamed ? fmt::format("rank {}", rank)
                          : fmt::format("rank {}, line {}", rank, line);
  });
  try {
    const auto start = [&](const Call& call) {
      return play_alone(schedule, call, &lines[call.peers.me()]);
    };
    machine.run(calls, start, std::numeric_limits<std::uint64_t>::max());
    verify::check_result(machine, calls);
  } catch (const verify::Fault& fault) {
    throw schedule.error_at(blamed, in_chunks(fault.what()));
  }

  const auto fails_without = [&](bool Call::*property) {
    if (!traits_of(schedule.collective).has(Traits::reduces)) return false;
    std::vector<Call> stricter = calls;
    for (Call& call : stricter)
      call.*property = false;
    try {
      verify::check_result(machine, stricter);
      return false;
    } catch (const verify::Fault&) {
      return true;
    }
  };
  schedule.properties.needs_commutative = fails_without(&Call::commutative);
  schedule.properties.needs_associative = fails_without(&Call::associative);
}

}  // namespace tutti::coll::stored
