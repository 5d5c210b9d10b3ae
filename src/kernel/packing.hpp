#pragma once

#include <algorithm>
#include <cstdint>

#include "kernel/vocabulary.hpp"

namespace tutti::kernel {

// Gathering bytes that lie in several runs, or scattering them there.
struct Packing {
  std::uint64_t bytes = 0;
  std::uint64_t runs = 0;

  // The bandwidth of packing is that for runs of one double. A shorter run takes as long, and the
  // rest of a longer one is a plain copy.
  constexpr Handling handling() const {
    const std::uint64_t packed = runs * sizeof(double);
    return {.copied = bytes - std::min(bytes, packed), .packed = packed};
  }
};

}  // namespace tutti::kernel
