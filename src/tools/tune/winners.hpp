#pragma once

#include <string>
#include <vector>

#include "tools/tune/search.hpp"

namespace tutti::tools::tune {

struct Round {
  Sample sample;
  std::vector<Contender> contenders;  // fastest first
};

// One for each round, or "" where none beats the default by the margin. To keep rules few, it
// takes one that is nearly the best for many rounds in a row over several that are the best.
std::vector<std::string> choose_winners(Judge& judge, const std::vector<Round>& rounds);

// The size above `low`, and at most `high`, from which the winner at `high` should take over.
coll::Count find_crossover(Judge& judge, coll::Count low, const std::string& low_winner,
                           coll::Count high, const std::string& high_winner);

}  // namespace tutti::tools::tune
