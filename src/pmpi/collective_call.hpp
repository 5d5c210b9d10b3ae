#pragma once

// The arguments of any collective of a real program, in one form.
//
// To intercept all the collectives, include "collective_interceptors.inc" where the names of this
// namespace are visible, after a function
//
//   int on_collective(const CollectiveCall& call, auto pass_on);
//
// in which pass_on() makes the same call of the library.

#include "base/integers.hpp"
#include "coll/language/call.hpp"
#include "pmpi/handles.hpp"

namespace tutti::pmpi {

enum class Form : std::uint8_t { blocking, nonblocking, persistent };

// What a call sends or receives. MPI ignores some arguments at some ranks, and those may hold
// anything. A lone `count` or `datatype` stands on both sides, and a broadcast's buffer is
// received.
struct Data {
  const void* buffer = nullptr;
  std::int64_t count = 0;
  Handle type;
  Integers counts;
  Integers displacements;
  Handles types;
};

struct CollectiveCall {
  coll::Collective collective;
  Form form;
  int root = 0;
  Handle comm;
  Handle op;
  Handle info;
  Handles request;
  Data send;
  Data receive;
};

// Has the library make a blocking call, whose arrays are of the types that MPI 3 takes.
int call_library(const CollectiveCall& call);

}  // namespace tutti::pmpi
