#pragma once

#include <string>
#include <utility>

#include "scenario/scenario.hpp"

namespace tutti::tools {

// What sets a point apart from others that run the same command on as many ranks.
struct Traits {
  std::string kin;                     // the same for points that can have the same computation
  bool is_measured = false;            // whether computation takes time
  std::string placement;               // a digest of all that a rank can learn of where it runs
  std::pair<double, double> slowness;  // a guess, good only for putting points in order
  bool is_corner = false;              // none of its values lies between two others of its list
};

// All but `is_corner`.
Traits traits_of(const scenario::Scenario& scenario);

}  // namespace tutti::tools
