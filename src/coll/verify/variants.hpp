#pragma once

// The values of parameters that are tried. docs/collectives.md says the same in words.

#include <string>
#include <vector>

#include "coll/registry/library.hpp"
#include "coll/verify/dice.hpp"

namespace tutti::coll::verify {

// An algorithm with other values than its defaults, each as users would type it.
struct Variants {
  std::vector<std::string> examples;
  std::vector<std::string> drawn;  // aliases, each value alone and as many combinations, shuffled
};

// Parts are taken from `parts`.
Variants variants_of(const Algorithm& algorithm, Collective collective, int ranks,
                     const Library& parts, Dice& dice);

// The values of a choice's sizes and of its parts', but for 0.
std::vector<Count> sizes_in(const Choice& choice);

}  // namespace tutti::coll::verify
