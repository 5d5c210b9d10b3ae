#pragma once

#include <cstdint>

namespace tutti::mpi {

enum class Flavor : std::uint8_t { create, allocate, dynamic, shared };
enum class LockType : std::uint8_t { shared, exclusive };

// The assertions that change anything, or that are checked.
struct Assertions {
  bool no_check = false;
  bool no_put = false;
  bool no_precede = false;
  bool no_succeed = false;
};

}  // namespace tutti::mpi
