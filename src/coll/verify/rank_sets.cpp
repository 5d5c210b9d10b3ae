#include "coll/verify/rank_sets.hpp"

#include <algorithm>
#include <bit>

#include "coll/verify/dice.hpp"

namespace tutti::coll::verify {

void RankSets::reset(int ranks) {
  words_ = (ranks + 63) / 64;
  sets_.clear();
  bits_.assign(std::size_t(ranks) * words_, 0);
  for (int rank = 0; rank < ranks; ++rank) {
    sets_.push_back({1, rank, rank, true, scrambled(rank + 1)});
    bits_[std::size_t(rank) * words_ + rank / 64] = std::uint64_t{1} << rank % 64;
  }
}

SetId RankSets::join(SetId left, SetId right) {
  int size = 0;
  for (int index = 0; index < words_; ++index) {
    bits_.push_back(word(left, index) | word(right, index));
    size += std::popcount(bits_.back());
  }
  sets_.push_back({size, std::min(lowest(left), lowest(right)),
                   std::max(highest(left), highest(right)),
                   in_order(left) && in_order(right) && highest(left) < lowest(right),
                   scrambled(brackets(left) + brackets(right))});
  return static_cast<SetId>(sets_.size() - 1);
}

std::optional<int> RankSets::common(SetId one, SetId other) const {
  for (int index = 0; index < words_; ++index) {
    if (const std::uint64_t both = word(one, index) & word(other, index))
      return 64 * index + std::countr_zero(both);
  }
  return std::nullopt;
}

}  // namespace tutti::coll::verify
