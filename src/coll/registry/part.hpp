#pragma once

#include "coll/language/call.hpp"
#include "coll/language/layout.hpp"
#include "coll/language/schedule.hpp"
#include "coll/registry/choice.hpp"

namespace tutti::coll {

// An algorithm that takes one of these gets peers and blocks in the communicator's order. Any other
// gets them numbered from the root.
struct Root {
  int index = 0;

  operator int() const { return index; }
};

struct Context;

// Decides what runs as the part of a composition.
class Planner {
 public:
  virtual ~Planner() = default;

  // The schedule of `wanted` if that can take the call, or else of another algorithm.
  virtual Schedule schedule_part(const Call& call, const Choice* wanted, int depth) = 0;
};

// What an algorithm may know of a call besides its peers and buffers.
struct Context {
  Collective collective = Collective::barrier;
  bool commutative = true;
  bool associative = true;
  bool builtin_op = true;
  bool builtin_type = true;
  bool in_place = false;
  bool blocking = true;
  std::uint8_t depth = 0;  // how many compositions this call is inside
  Count unit_bytes = 1;
  const Surroundings* surroundings = nullptr;
  Planner* planner = nullptr;

  const Layout& layout() const { return surroundings->layout(); }
};

// An algorithm that another is composed of. Call it with any peers, and with the buffers that an
// algorithm of its collective takes. Input and output must not overlap.
class Part {
 public:
  Part(Collective collective, const Choice* choice, const Context& whole)
      : collective_(collective), choice_(choice), whole_(whole) {}

  // A Buffer or Blocks. Ranks that lack one pass `Buffer{}` or `Blocks{}`.
  struct Operand {
    Operand(Buffer buffer) : blocks(buffer.split(1)) {}
    Operand(Blocks given) : blocks(std::move(given)) {}

    Blocks blocks;
  };

  Schedule operator()(Peers peers) const;
  Schedule operator()(Peers peers, const Operand& data, Root root = {}) const;
  Schedule operator()(Peers peers, Operand input, Operand output, Root root = {}) const;

 private:
  Collective collective_;
  const Choice* choice_;
  Context whole_;
};

}  // namespace tutti::coll
