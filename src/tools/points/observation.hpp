#pragma once

#include <string>

#include "tools/overlay/journal.hpp"

namespace tutti::tools {

// One thing that a program's run has depended on.
struct Observation {
  overlay::Aspect aspect = overlay::Aspect::unseen;
  std::string name;   // of a path or a variable
  std::string state;  // as it was
};

}  // namespace tutti::tools
