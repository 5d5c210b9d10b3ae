#pragma once

// What the component `coll/tuned` of Open MPI 4.1 to 6.0 ships, and how its rule file sees a call.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "coll/language/call.hpp"

namespace tutti::tools::tune::openmpi {

// The size that picks a rule.
enum class Size : std::uint8_t {
  block,
  all_blocks,
  useless,  // always the same, or from arguments on which ranks need not agree
};

struct Algorithm {
  enum Trait : unsigned {
    segments = 1,         // it takes a segment size
    segments_blocks = 2,  // which cuts each rank's block
    chains = 4,           // it takes a fanout
    reorders = 8,         // it gives wrong results with a non-commutative op
    same_types = 16,      // it fails if the same data are described by different datatypes
    radix = 32,           // from version 6 on it takes the fanout as its radix
  };

  int number = 0;
  std::string_view name;
  unsigned traits = 0;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

struct Entry {
  // What goes wrong when the library works out the size for any rule of the collective.
  enum Hazard : unsigned {
    reads_ignored_type = 1,  // it crashes if the send type is no handle, even where MPI ignores it
    sizes_differ = 2,        // ranks with unlike send types or ignored counts pick unlike rules
  };

  coll::Collective collective;
  int number = 0;
  Size size = Size::block;
  std::vector<Algorithm> algorithms;
  unsigned hazards = 0;

  bool has(Hazard hazard) const { return (hazards & hazard) != 0; }
};

// Null if the file cannot tune it.
const Entry* entry_of(coll::Collective collective);

}  // namespace tutti::tools::tune::openmpi
