#pragma once

#include <cstdint>

#include "base/time.hpp"

namespace tutti::exec {

inline constexpr int all_targets = -1;

// What an origin asks of a window's target, as far as it decides how long that takes.
struct WindowCommand {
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

  // An operand of up to this size lies in the command.
  static constexpr std::int64_t enclosed_bytes = 32;

  Kind kind = Kind::access;
  std::int64_t sent_bytes = 0;
  std::int64_t fetched_bytes = 0;
  sim::Time asked_at = 0;  // of a lock

  bool is_completion() const { return kind == Kind::completion || kind == Kind::local_completion; }
  bool is_lock() const { return kind == Kind::lock_shared || kind == Kind::lock_exclusive; }
  bool operand_follows() const { return sent_bytes > enclosed_bytes; }
};

}  // namespace tutti::exec
