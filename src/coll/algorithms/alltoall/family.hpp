#pragma once

#include <vector>

#include "coll/algorithms/common.hpp"

namespace tutti::coll {

// For algorithms that send each block straight to its destination, and so need no other's counts.
inline std::vector<Collective> all_alltoalls() {
  return {Collective::alltoall, Collective::alltoallv, Collective::alltoallw};
}

}  // namespace tutti::coll
