#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "os/memory.hpp"

namespace tutti::os {

// The chain of calls by which a program has entered Tutti's library.
class CallPath {
 public:
  void add(const std::uint64_t* return_slot) { slots_.push_back({return_slot, *return_slot}); }

  // Whether the running code has come by the same calls. It costs one load for each.
  bool is_current() const;

  std::size_t depth() const { return slots_.size(); }

 private:
  struct Slot {
    const std::uint64_t* place;
    std::uint64_t return_address;
  };

  std::vector<Slot> slots_;
};

// Where the program that is calling stands. Two equal digests mean that it has got nowhere, unless
// all its progress is on the heap or in a library.
struct ProgramState {
  CallPath path;
  std::size_t digest = 0;  // of its registers and stack, and of the executable's variables if asked
};

// Gives nothing if the stack cannot be unwound, or if it would mean reading more than `most_bytes`.
std::optional<ProgramState> state_of_caller(bool with_variables, std::size_t most_bytes);

// The running rank's, without what the loader has made read-only.
std::vector<Range> executable_variables();

bool is_in_executable(std::uint64_t address);

}  // namespace tutti::os
