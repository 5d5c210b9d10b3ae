#include "api/mpi/datatype/short_float.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace tutti::mpi::short_float_test {
namespace {

// By IEEE's formula. It takes infinity for the next power of two, as rounding does.
double size_by_formula(int bits, int fraction_bits, int bias) {
  const int exponent = bits >> fraction_bits;
  const int fraction = bits % (1 << fraction_bits);
  if (exponent == 0) return std::ldexp(fraction, 1 - bias - fraction_bits);
  return std::ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
}

template <int fraction_bits>
void check_every_number(int bias, int infinity) {
  using Short = ShortFloat<fraction_bits>;
  for (int bits = 0; bits < infinity; ++bits) {
    const double size = size_by_formula(bits, fraction_bits, bias);
    const double gap = size_by_formula(bits + 1, fraction_bits, bias) - size;
    ASSERT_EQ(Short{static_cast<std::uint16_t>(bits)}.value(), size);
    ASSERT_EQ(Short{static_cast<std::uint16_t>(bits | 0x8000)}.value(), -size);
    ASSERT_EQ(Short::nearest_to(-size).bits, bits | 0x8000);
    ASSERT_EQ(Short::nearest_to(size + 0.499 * gap).bits, bits);
    ASSERT_EQ(Short::nearest_to(size + 0.5 * gap).bits, bits + bits % 2);
    ASSERT_EQ(Short::nearest_to(size + 0.501 * gap).bits, bits + 1);
  }
}

TEST(ShortFloat, EveryNumberHasItsValueAndTiesRoundToEven) {
  check_every_number<10>(15, 0x7c00);
  check_every_number<7>(127, 0x7f80);
}

TEST(ShortFloat, KeepsInfinitiesAndNaN) {
  using Limits = std::numeric_limits<double>;
  EXPECT_EQ(Half::nearest_to(1e6).value(), Limits::infinity());
  EXPECT_EQ(Half::nearest_to(-Limits::infinity()).bits, 0xfc00);
  EXPECT_TRUE(std::isnan(Half{0x7c01}.value()));
  EXPECT_TRUE(std::isnan(BrainFloat::nearest_to(Limits::quiet_NaN()).value()));
}

}  // namespace
}  // namespace tutti::mpi::short_float_test
