#pragma once

#include <string>
#include <vector>

#include "tools/tune/contest.hpp"

namespace tutti::tools::tune {

// The collective calls of one run of a program.
struct Profile {
  struct Entry {
    coll::Collective collective = coll::Collective::barrier;
    int ranks = 0;
    bool blocking = true;
    bool commutative = true;
    Use use;
  };

  int ranks = 0;
  double seconds = 0;
  std::string platform;
  std::vector<Entry> entries;
};

// From the file that `tutti run --json` wrote. Throws InputError.
Profile read_profile(const std::string& path);

}  // namespace tutti::tools::tune
