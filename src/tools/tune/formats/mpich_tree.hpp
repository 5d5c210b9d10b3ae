#pragma once

// MPICH's selection file is a decision tree in JSON, which aborts a call that it has no leaf for.
// Here it is made from lists of rules, of which the first that fits wins.

#include <string>
#include <string_view>
#include <vector>

namespace tutti::tools::tune::mpich {

struct Rule {
  // As MPICH spells them: `comm_size<=8`, `count<pow2`, `is_commutative=yes`. A `!` negates one.
  std::vector<std::string> tests;
  std::string algorithm;  // without the collective: "intra_binomial"
};

struct Section {
  std::string collective;   // "bcast" or "ibcast"
  std::vector<Rule> rules;  // the last has no tests
};

// What MPICH does when nothing is tuned, for all collectives, in names that 3.4 to 5.0 all know.
std::vector<Section> default_sections();

// JSON has no comments, so the note becomes a parameter of the first section's one algorithm.
std::string to_tree(const std::vector<Section>& sections, std::string_view note);

}  // namespace tutti::tools::tune::mpich
