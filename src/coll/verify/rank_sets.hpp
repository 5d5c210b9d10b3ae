#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tutti::coll::verify {

// Names a set of ranks. The set of rank r alone is number r.
using SetId = std::uint32_t;

// Whose contributions a value holds, and how they were combined.
class RankSets {
 public:
  void reset(int ranks);

  // `left` op `right`.
  SetId join(SetId left, SetId right);

  bool contains(SetId set, int rank) const { return (word(set, rank / 64) >> rank % 64 & 1) != 0; }
  int size(SetId set) const { return sets_[set].size; }
  int lowest(SetId set) const { return sets_[set].lowest; }
  int highest(SetId set) const { return sets_[set].highest; }
  bool in_order(SetId set) const { return sets_[set].in_order; }

  // A digest of the brackets. It is the same for `a op b` and `b op a`, which round alike.
  std::uint64_t brackets(SetId set) const { return sets_[set].brackets; }

  // A rank that is in both.
  std::optional<int> common(SetId one, SetId other) const;

 private:
  struct Set {
    int size;
    int lowest;
    int highest;
    bool in_order;
    std::uint64_t brackets;
  };

  std::uint64_t word(SetId set, int index) const {
    return bits_[std::size_t{set} * words_ + index];
  }

  int words_ = 0;
  std::vector<Set> sets_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace tutti::coll::verify
