#pragma once

#include <cstdint>

namespace tutti::machine {

// A hash that is the same on every machine, made of SplitMix64's finaliser.
inline std::uint64_t draw(std::uint64_t seed, std::uint32_t one, std::uint32_t other) {
  const auto scramble = [](std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  };
  return scramble(scramble(seed + 1) ^ (std::uint64_t{one} << 32 | other));
}

}  // namespace tutti::machine
