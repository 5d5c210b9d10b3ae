#include "coll/verify/coverage.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "coll/registry/collectives.hpp"

namespace tutti::coll::verify {
namespace {

// Past what 32 bits can count.
constexpr Count longest_count = Count{1} << 33;
constexpr Count most_block_bytes = Count{1} << 37;

constexpr std::array<Count, 12> element_sizes{1, 2, 4, 4, 8, 8, 12, 16, 32, 1000, 4096, 100'000};

bool is_single(Extent extent) {
  return extent == Extent::none || extent == Extent::one_block ||
         extent == Extent::one_block_at_root;
}

// In the others, a rank's MPI_IN_PLACE is its own affair, and no algorithm learns of it.
bool tells_of_in_place(Collective collective) {
  const Traits& traits = traits_of(collective);
  return traits.input == Extent::each_rank || traits.output == Extent::each_rank ||
         collective == Collective::allreduce;
}

}  // namespace

Coverage::Coverage(Collective collective, int ranks, double density)
    : collective_(collective),
      ranks_(ranks),
      density_(density),
      has_vector_(is_single(traits_of(collective).input) &&
                  is_single(traits_of(collective).output)),
      longest_short_(has_vector_ ? 2 * ranks + 2 : 4),
      dice_(ranks),
      counts_(counts()) {
  // The two numbers have no common factor, so this goes through all pairs.
  const bool has_neighbors = traits_of(collective).output == Extent::each_neighbor;
  const int communicators =
      MockCommunicator::placements * (has_neighbors ? MockCommunicator::topologies : 1);
  for (int index = 0; index < communicators; ++index)
    communicators_.emplace_back(ranks, index % MockCommunicator::placements,
                                index % MockCommunicator::topologies);
}

std::vector<Count> Coverage::counts() {
  const Count ranks = ranks_;
  std::vector<Count> counts{ranks * ranks - 1, ranks * ranks, ranks * ranks + 1};
  for (Count count = 0; count < 32; ++count)
    counts.insert(counts.end(), {count, short_count()});
  for (Count times = 1; times <= 4; ++times)
    counts.insert(counts.end(), {times * ranks - 1, times * ranks, times * ranks + 1});
  for (Count power = 32; power <= longest_count; power *= 2) {
    const Count between = power / 2 + dice_.below(power / 2);
    counts.insert(counts.end(), {power - 1, power, power + 1, power / 4 * 3, between,
                                 ceil_div(between, ranks) * ranks});
    if (power * ranks <= longest_count) counts.push_back(power * ranks);
  }
  for (Count power = 100; power < longest_count; power *= 10)
    counts.insert(counts.end(), {power / 2, power, power + 1});
  return counts;
}

Count Coverage::short_count() {
  return dice_.below(longest_short_ + 1);
}

Case Coverage::plain(Count count) const {
  const bool has_data = traits_of(collective_).output != Extent::none;
  return {collective_, ranks_, &communicators_.front(), 0, has_data ? count : 0};
}

Case Coverage::drawn(Count count) {
  const Traits& traits = traits_of(collective_);
  Case one = plain(count);
  one.communicator = &dice_.among(communicators_);
  if (traits.has(Traits::rooted)) {
    const auto any = static_cast<int>(dice_.below(ranks_));
    one.root = dice_.among(std::array{0, ranks_ - 1, any, any, any});
  }
  one.in_place = tells_of_in_place(collective_) && dice_.one_in(2);
  one.blocking = dice_.one_in(2);
  one.few_elements = collective_ == Collective::bcast && count >= ranks_ && dice_.one_in(4);
  one.as_part = traits.output != Extent::each_neighbor && !one.in_place && dice_.one_in(6);
  if (traits.has(Traits::reduces)) {
    one.op = static_cast<Case::Op>(dice_.below(4));
    one.builtin_type = dice_.one_in(2);
  }
  // Other collectives have elements as parts of a reduction.
  if (one.count > 0 && (traits.has(Traits::reduces) || dice_.one_in(3)))
    one.unit_bytes = dice_.among(element_sizes);
  if (one.count * one.unit_bytes > most_block_bytes) one.unit_bytes = 8;
  one.sizes = static_cast<Case::Sizes>(dice_.one_in(4) ? 0 : dice_.below(5));
  one.displacements = static_cast<Case::Displacements>(dice_.below(4));
  one.seed = dice_.below(Count{1} << 40);
  return one;
}

// At, just below or just above a multiple of the size.
Case Coverage::drawn_around(Count bytes) {
  Case one = drawn(1);
  const Count times = dice_.among(std::array<Count, 8>{1, 1, 2, 3, 4, 9, ranks_, 2 * ranks_});
  const Count units = std::clamp<Count>(bytes / one.unit_bytes, 1, longest_count / times);
  one.count *= times * units + dice_.below(3) - 1;
  return one;
}

std::vector<Case> Coverage::all_cases(const std::vector<Count>& sizes) {
  const Traits& traits = traits_of(collective_);
  const auto share = [&](double cases) { return static_cast<int>(std::ceil(cases * density_)); };
  std::vector<Case> cases{plain(0), plain(1), drawn(has_vector_ ? ranks_ + 3 : 3)};
  for (int root = 0; traits.has(Traits::rooted) && root < ranks_; ++root) {
    for (int time = share(3); time > 0; --time)
      cases.emplace_back(drawn(1 + dice_.below(longest_short_))).root = root;
  }
  for (const Count bytes : sizes) {
    for (int time = share(16); time > 0; --time)
      cases.push_back(drawn_around(bytes));
  }
  const bool has_data = traits.output != Extent::none;
  for (int left = std::max(3, share(has_data ? counts_.size() : 32)); left > 0;) {
    std::vector<Count> round = counts();
    dice_.shuffle(round);
    round.resize(std::min<std::size_t>(round.size(), left));
    for (const Count count : round)
      cases.push_back(drawn(count));
    left -= static_cast<int>(round.size());
  }
  std::ranges::stable_sort(cases, {}, &Case::count);
  return cases;
}

Case Coverage::some_case(const std::vector<Count>& sizes, Count most_segments) {
  Case one = dice_.one_in(3) ? drawn(1 + dice_.below(longest_short_)) : drawn(dice_.among(counts_));
  if (sizes.empty()) return one;
  if (dice_.one_in(2)) one = drawn_around(dice_.among(sizes));
  const Count segment =
      std::clamp<Count>(std::ranges::min(sizes) / one.unit_bytes, 1, one.count + 1);
  one.count %= segment * std::max(most_segments, longest_short_) + 1;
  return one;
}

}  // namespace tutti::coll::verify
