#pragma once

#include <vector>

#include "coll/language/call.hpp"

namespace tutti::trace {

// The sizes of a buffer's blocks: one for each, or one for all.
using Sizes = std::vector<coll::Count>;

// What else decides how many blocks a buffer has.
struct Partners {
  int boundary = 0;  // between the two groups of an intercommunicator
  std::size_t destinations = 0;
  std::size_t sources = 0;
};

// Gives the call the buffers that its collective, rank and root imply. The sizes are in the call's
// units, and are ignored for a buffer that the rank does not have. Throws InputError.
void set_buffers(coll::Call& call, const Sizes& input, const Sizes& output,
                 const Partners& partners = {});

// Moves listed blocks to these offsets, since those that do not adjoin cost more to send together.
void set_offsets(coll::Blocks& blocks, const Sizes& offsets);

}  // namespace tutti::trace
