#pragma once

// What an origin asks of a target. It is plain data, so that it can cross to another process.

#include <array>
#include <cstddef>
#include <cstdint>

#include "api/mpi/datatype/predefined.hpp"
#include "api/mpi/job.hpp"
#include "api/mpi/op/op.hpp"
#include "base/time.hpp"

namespace tutti::mpi {

// A Pattern without pointers.
struct FlatPattern {
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
  std::int64_t count = 1;
  std::int64_t stride = 0;
  std::int64_t words = 0;  // of the description that follows, if it has parts or places
};

struct Command {
  enum class Kind : std::uint8_t {
    access,  // a put is one with MPI_REPLACE that fetches nothing, and a get one with MPI_NO_OP
    compare_and_swap,
    lock_shared,
    lock_exclusive,
    unlock,
    completion,        // in a strict run: the origin's accesses so far are over
    local_completion,  // the same for those that fetch
    refusal,           // the other way: a command that reached outside the window, sent back
  };

  Kind kind = Kind::access;
  BuiltinOp op = BuiltinOp::no_op;
  Predefined element = Predefined::byte;
  std::int64_t sent_bytes = 0;
  std::int64_t fetched_bytes = 0;

  // The place in the window. The bounds and the pattern count from the displacement.
  std::int64_t displacement = 0;
  std::int64_t lower = 0;
  std::int64_t upper = 0;
  FlatPattern pattern;

  // A small operand. That of compare-and-swap is the new value, then the expected one.
  std::array<std::byte, 32> enclosure{};

  sim::Time asked_at = 0;         // of a lock
  std::int64_t window_bytes = 0;  // of a refusal
  std::int64_t window_unit = 0;

  // Of an access in a strict run.
  Culprit call;
  std::uint64_t fences = 0;  // that its origin has left
  bool is_atomic = false;
  bool is_passive = false;  // under a lock
  bool has_request = false;

  bool is_completion() const { return kind == Kind::completion || kind == Kind::local_completion; }
  bool is_lock() const { return kind == Kind::lock_shared || kind == Kind::lock_exclusive; }
  bool operand_follows() const { return sent_bytes > std::ssize(enclosure); }
};

}  // namespace tutti::mpi
