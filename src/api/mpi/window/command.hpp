#pragma once

// What an origin asks of a target. It is plain data, so that it can cross to another process.

#include <array>
#include <cstddef>
#include <cstdint>

#include "api/mpi/datatype/predefined.hpp"
#include "api/mpi/job.hpp"
#include "api/mpi/op/op.hpp"
#include "exec/window/command.hpp"

namespace tutti::mpi {

// A Pattern without pointers.
struct FlatPattern {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
  std::int64_t count = 1;
  std::int64_t stride = 0;
  std::int64_t words = 0;  // of the description that follows, if it has parts or places
};

struct Command : exec::WindowCommand {
  BuiltinOp op = BuiltinOp::no_op;
  Predefined element = Predefined::byte;

  // The place in the window. The bounds and the pattern count from the displacement.
  std::int64_t displacement = 0;
  std::int64_t lower = 0;
  std::int64_t upper = 0;
  FlatPattern pattern;

  // A small operand. That of compare-and-swap is the new value, then the expected one.
  std::array<std::byte, enclosed_bytes> enclosure{};

  std::int64_t window_bytes = 0;  // of a refusal
  std::int64_t window_unit = 0;

  // Of an access in a strict run.
  Culprit call;
  std::uint64_t fences = 0;  // that its origin has left
  bool is_atomic = false;
  bool is_passive = false;  // under a lock
  bool has_request = false;
};

}  // namespace tutti::mpi
