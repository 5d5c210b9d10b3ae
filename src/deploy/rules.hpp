#pragma once

#include <array>

#include "coll/chooser.hpp"
#include "deploy/settings.hpp"

namespace tutti::deploy {

// Which calls Tutti takes, and with what. Where a simulation would go on to the base of a rule
// file, the real library has the call. The base still chooses the parts of compositions.
class Rules {
 public:
  // `librarys_selector` is the built-in one that chooses as the real library does. Throws
  // InputError.
  Rules(const Settings& settings, const std::string& librarys_selector);

  bool may_take(coll::Collective collective) const {
    return may_take_[static_cast<int>(collective)];
  }

  // Null for the library.
  const coll::Plan* plan(const coll::Call& call) { return chooser_.plan_if_ruled(call, reach_); }

  coll::Chooser& chooser() { return chooser_; }

 private:
  coll::Chooser chooser_;
  coll::Chooser::Reach reach_;
  std::array<bool, coll::collective_count> may_take_{};
};

}  // namespace tutti::deploy
