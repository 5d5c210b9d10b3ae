#pragma once

#include <cstddef>
#include <cstdint>

namespace tutti::coll {

// A simulated rank's schedule may go on while its stack and variables are put away.
class Locator {
 public:
  virtual ~Locator() = default;

  // Where this byte of the rank whose turn it is lies now.
  virtual std::byte* locate(std::uint64_t address) const = 0;
};

}  // namespace tutti::coll
