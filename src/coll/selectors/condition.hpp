#pragma once

#include <cstdint>
#include <string_view>

#include "coll/language/call.hpp"

namespace tutti::coll {

struct Measure;

// One test of a rule: `ranks<8`, `bytes>=12KiB`, `count<ranks`, `commutative`, `!power_of_two`.
// All ranks of a call get the same answer.
class Condition {
 public:
  // Throws InputError, also if ranks of this collective could disagree.
  Condition(std::string_view text, Collective collective);

  bool holds(const Call& call) const;

  // For writing it in another notation. A flag compares its measure with 0.
  std::string_view measure() const;
  std::int64_t bound() const { return bound_; }
  bool holds_at_bound() const { return if_equal_; }
  bool holds_above_bound() const { return if_greater_; }

 private:
  const Measure* left_ = nullptr;
  const Measure* right_ = nullptr;  // or else the bound
  std::int64_t bound_ = 0;
  bool if_less_ = false;
  bool if_equal_ = false;
  bool if_greater_ = false;
};

}  // namespace tutti::coll
