#pragma once

// The numbers and the rule files of Open MPI's component `coll/tuned`.

#include <string>

#include "coll/registry/library.hpp"

namespace tutti::cli {

// As `ompi_info` spells it. What is no number of an algorithm comes back as it is.
std::string open_mpi_algorithm(coll::Collective collective, const std::string& number);

struct TranslatedRules {
  std::string text;   // a rule file of Tutti's; empty if the file has a form that is not read
  std::string notes;  // a line for each part that is not followed
};

// `radix` is that of the k-nomial broadcast, or empty. Throws InputError.
TranslatedRules translate_open_mpi_rules(const std::string& path, const coll::Library& library,
                                         const std::string& radix);

}  // namespace tutti::cli
