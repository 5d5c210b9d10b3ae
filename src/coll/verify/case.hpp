#pragma once

#include <string>
#include <vector>

#include "coll/verify/mock_communicator.hpp"

namespace tutti::coll::verify {

// The arguments of one collective on all its ranks.
struct Case {
  enum class Op : std::uint8_t { on_integers, on_floating_point, commutative, not_commutative };

  // Of the blocks of the v and w forms.
  enum class Sizes : std::uint8_t { uneven, equal, nearly_equal, mostly_empty, one_long };
  enum class Displacements : std::uint8_t { reversed, packed, with_gaps, shuffled };

  Collective collective = Collective::barrier;
  int ranks = 1;
  const MockCommunicator* communicator = nullptr;
  int root = 0;
  Count count = 1;  // of each block; in the v and w forms, the most
  Count unit_bytes = 1;
  Op op = Op::on_integers;
  bool builtin_type = true;
  bool in_place = false;
  bool blocking = true;
  bool few_elements = false;
  bool as_part = false;  // of another algorithm, which has numbered the ranks in reverse
  Sizes sizes = Sizes::uneven;
  Displacements displacements = Displacements::reversed;
  std::uint64_t seed = 0;  // for those two
};

// One for each peer, in their order.
std::vector<Call> calls_of(const Case& one);

std::string describe(const Case& one);

}  // namespace tutti::coll::verify
