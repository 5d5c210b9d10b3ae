#pragma once

#include "coll/algorithms/common.hpp"

namespace tutti::coll {

// Whether a rank's own input belongs in its result.
inline bool is_inclusive(const Context& context) {
  return context.collective == Collective::scan;
}

}  // namespace tutti::coll
