#pragma once

// Other libraries' names for algorithms. Each library has a file here, with a table of its names
// and the conditions under which it runs something else than was asked for.

#include <span>
#include <string_view>

#include "coll/registry/restriction.hpp"

namespace tutti::coll::aliases {

enum Match {
  nearest,               // the closest algorithm that Tutti has
  exact,                 // sends the library's very messages
  exact_skipping_empty,  // the same, and sends nothing in a call in which no rank has data
};

// Of two rows for the same collective and name, the first counts.
struct Row {
  std::string_view collectives;  // with blanks between; a final * stands for any ending
  std::string_view names;        // with blanks between, and without the prefix
  Match match;
  std::string_view meaning;  // as users would write it: "knomial,k=2"

  // What the library needs of a call besides, and what it runs where any restriction is broken.
  const Restriction* restriction = nullptr;
  std::string_view fallback{};
};

struct Table {
  std::string_view prefix;
  std::span<const Row> rows;
  bool skips_empty_calls = false;  // makes every `exact` an `exact_skipping_empty`
};

extern const Table mpich, openmpi, smpi;

// Whether recursive halving leaves every rank that takes part at least one element.
inline bool is_long(const Call& call) {
  return call.input.count() >= floor_power_of_two(call.peers.size());
}

inline constexpr Restriction empty_or_long{
    "an element for each rank that does not sit out",
    [](const Call& call, const Choice&) { return call.input.count() == 0 || is_long(call); }};

}  // namespace tutti::coll::aliases
