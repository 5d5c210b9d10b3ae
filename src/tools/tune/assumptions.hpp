#pragma once

// Promises about a program, which let Open MPI's rules use what would break some correct ones.

#include <array>
#include <string_view>

#include "tools/tune/contest.hpp"

namespace tutti::tools::tune {

struct Assumption {
  std::string_view option;
  bool Terms::*is_made;
  std::string_view promise;
};

inline constexpr std::array assumptions{
    Assumption{"--assume-commutative", &Terms::assume_commutative,
               "every reduction's op is commutative"},
    Assumption{"--assume-valid-types", &Terms::assume_valid_types,
               "a datatype that MPI ignores is a valid one, or MPI_DATATYPE_NULL"},
    Assumption{"--assume-same-types", &Terms::assume_same_types,
               "a call has one datatype and count throughout, or else MPI_DATATYPE_NULL"},
};

}  // namespace tutti::tools::tune
