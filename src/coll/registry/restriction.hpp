#pragma once

#include <string_view>

#include "coll/language/call.hpp"
#include "coll/registry/choice.hpp"

namespace tutti::coll {

// Something that an algorithm needs of a call. Another algorithm takes the calls that lack it, so
// all ranks must get the same answer.
struct Restriction {
  std::string_view what;  // completes "it needs ..."
  bool (*holds)(const Call& call, const Choice& choice);
};

namespace needs {

// A reduction without this restriction claims to keep the ranks' order.
extern const Restriction commutative;

// An allreduce without this restriction claims that all ranks bracket the operands alike, and so
// get the same bits.
extern const Restriction associative;

extern const Restriction power_of_two;
extern const Restriction even_ranks;
extern const Restriction two_ranks;

// For algorithms that use the Layout: they cannot be the part of another that runs on some of the
// ranks. The four after it include it.
extern const Restriction whole_communicator;
extern const Restriction equal_nodes;
extern const Restriction consecutive_nodes;
extern const Restriction commutative_or_consecutive_nodes;
extern const Restriction shared_nodes;

// For NCCL's algorithms, which list it first. It includes whole_communicator.
extern const Restriction gpus;

extern const Restriction cartesian;
extern const Restriction whole_graph;

}  // namespace needs

}  // namespace tutti::coll
