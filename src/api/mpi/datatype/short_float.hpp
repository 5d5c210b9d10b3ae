#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace tutti::mpi {

// A floating-point number of 16 bits, with IEEE's layout and rounding.
template <int fraction_bits>
struct ShortFloat {
  std::uint16_t bits;

  static ShortFloat nearest_to(double value) {
    const std::uint64_t sign = std::signbit(value) ? sign_bit : 0;
    if (std::isnan(value)) return {static_cast<std::uint16_t>(sign | quiet_nan)};
    const auto wide = std::bit_cast<std::uint64_t>(std::abs(value) / rebias);
    const std::uint64_t is_odd = wide >> dropped_bits & 1;
    const std::uint64_t rounded = (wide + below_half + is_odd) >> dropped_bits;
    return {static_cast<std::uint16_t>(sign | std::min(rounded, infinity))};
  }

  double value() const {
    const std::uint64_t magnitude = bits & (sign_bit - 1);
    double size = std::bit_cast<double>(magnitude << dropped_bits) * rebias;
    if (magnitude >= infinity) size = magnitude == infinity ? INFINITY : NAN;
    return (bits & sign_bit) != 0 ? -size : size;
  }

 private:
  static constexpr std::uint64_t sign_bit = 1 << 15;
  static constexpr std::uint64_t infinity = sign_bit - (1 << fraction_bits);
  static constexpr std::uint64_t quiet_nan = sign_bit - 1;
  static constexpr std::uint64_t bias = infinity >> (fraction_bits + 1);

  // A double that is divided by `rebias` has this format's bits, and then `dropped_bits` more.
  static constexpr double rebias = std::bit_cast<double>((2046 - bias) << 52);
  static constexpr int dropped_bits = 52 - fraction_bits;
  static constexpr std::uint64_t below_half = (std::uint64_t{1} << (dropped_bits - 1)) - 1;
};

using Half = ShortFloat<10>;
using BrainFloat = ShortFloat<7>;

}  // namespace tutti::mpi
