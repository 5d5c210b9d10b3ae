#include "api/mpi/op/reduction.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <climits>
#include <complex>
#include <cstring>
#include <vector>

#include "../datatype/error_of.hpp"
#include "api/mpi/datatype/constructors.hpp"
#include "api/mpi/datatype/fortran_types.hpp"
#include "api/mpi/datatype/quad.hpp"

namespace tutti::mpi::reduction_test {
namespace {

using oracle::error_of;
using testing::ElementsAre;
using enum BuiltinOp;

// Reduces enough copies for a vector loop and its tail, one byte off their alignment.
template <typename T>
T reduced(BuiltinOp op, Predefined id, T left, T right) {
  constexpr int count = 37;
  const Datatype& type = Datatype::of(id);
  std::vector<std::byte> in(1 + type.bytes(count));
  std::vector<std::byte> inout(in.size());
  type.pack(std::vector(count, left).data(), count, &in[1]);
  type.pack(std::vector(count, right).data(), count, &inout[1]);
  Reduction(Op::of(op), type).apply(&in[1], &inout[1], count);

  std::vector<T> results(count);
  type.unpack(&inout[1], type.bytes(count), results.data(), count);
  EXPECT_TRUE(results == std::vector(count, results[0]));
  return results[0];
}

TEST(BuiltinOps, CompareByTheTypesSign) {
  EXPECT_EQ(reduced<std::int8_t>(max, Predefined::int8, -1, 1), 1);
  EXPECT_EQ(reduced<std::uint8_t>(max, Predefined::uint8, 255, 1), 255);
  EXPECT_EQ(reduced(min, Predefined::c_long, -1L, 1L), -1);
  EXPECT_EQ(reduced(min, Predefined::c_unsigned_long, ULONG_MAX, 1UL), 1);
  EXPECT_EQ(reduced(max, Predefined::c_long_double, -1.5L, -2.5L), -1.5L);
}

TEST(BuiltinOps, IntegersWrapRound) {
  EXPECT_EQ(reduced(sum, Predefined::c_int, INT_MAX, 1), INT_MIN);
  EXPECT_EQ(reduced<std::uint16_t>(prod, Predefined::uint16, 65535, 65535), 1);
  EXPECT_EQ(reduced<short>(prod, Predefined::c_short, -3, 5), -15);
}

TEST(BuiltinOps, LogicalOpsTakeAnyNonzeroValueAsTrue) {
  EXPECT_EQ(reduced(land, Predefined::c_int, 2, 4), 1);
  EXPECT_EQ(reduced(lor, Predefined::f_logical, 0, -1), 1);
  EXPECT_EQ(reduced(lxor, Predefined::c_double, 0.5, 3.0), 0);
  EXPECT_EQ(reduced(band, Predefined::c_int, 12, 10), 8);
  EXPECT_EQ(reduced(bor, Predefined::c_int, 12, 10), 14);
  EXPECT_EQ(reduced<char>(bxor, Predefined::byte, 12, 10), 6);
}

TEST(BuiltinOps, ComplexArithmetic) {
  const std::complex left(1.0, 2.0);
  const std::complex right(3.0, -5.0);
  EXPECT_EQ(reduced(sum, Predefined::c_double_complex, left, right), left + right);
  EXPECT_EQ(reduced(prod, Predefined::f_double_complex, left, right), left * right);
}

TEST(BuiltinOps, Real16HasQuadruplePrecision) {
  const Quad sum_of_both = reduced<Quad>(sum, Predefined::f_real16, 1, 0x1p-100);
  EXPECT_EQ(static_cast<double>(sum_of_both - 1), 0x1p-100);
}

// The bits of 1.5 and 2.25, and of 3.75 and 3.375.
TEST(BuiltinOps, ShortFloatsAreNumbers) {
  using Bits = std::uint16_t;
  EXPECT_EQ(reduced<Bits>(sum, Predefined::float16, 0x3e00, 0x4080), 0x4380);
  EXPECT_EQ(reduced<Bits>(prod, Predefined::f_real2, 0x3e00, 0x4080), 0x42c0);
  EXPECT_EQ(reduced<Bits>(sum, Predefined::bfloat16, 0x3fc0, 0x4010), 0x4070);
  EXPECT_EQ(reduced<Bits>(max, Predefined::float16, 0xc080, 0xbe00), 0xbe00);
  EXPECT_EQ(reduced<Bits>(min, Predefined::bfloat16, 0xc010, 0x3fc0), 0xc010);
}

TEST(BuiltinOps, ATieGoesToTheLowerIndex) {
  using std::pair;
  EXPECT_EQ(reduced(maxloc, Predefined::double_int, pair(2.0, 7), pair(1.0, 3)), pair(2.0, 7));
  EXPECT_EQ(reduced(minloc, Predefined::double_int, pair(2.0, 1), pair(1.0, 3)), pair(1.0, 3));
  EXPECT_EQ(reduced(minloc, Predefined::two_real, pair(1.F, 2.F), pair(1.F, 3.F)), pair(1.F, 2.F));
  using Short = pair<short, int>;
  EXPECT_EQ(reduced(maxloc, Predefined::short_int, Short(1, 5), Short(1, 3)), Short(1, 3));
}

TEST(BuiltinOps, RefuseOtherTypesByName) {
  const auto make = [](BuiltinOp op, const Datatype& type) { Reduction(Op::of(op), type); };
  const Datatype& doubles = Datatype::of(Predefined::c_double);
  EXPECT_THAT([&] { make(band, doubles); },
              testing::ThrowsMessage<Error>("MPI_BAND is not defined on MPI_DOUBLE"));
  EXPECT_EQ(error_of([&] { make(replace, doubles); }), ErrorClass::op);
  EXPECT_EQ(error_of([&] { make(sum, *type_contiguous(2, doubles)); }), ErrorClass::op);
  EXPECT_EQ(error_of([&] { make(sum, *F90Types().real(10, -1)); }), std::nullopt);
}

// As a user's function, inout = 10 in + inout on the ints at -1 and 1 of every four.
void shift_in(void* in, void* inout, std::int64_t count, std::int32_t type_handle) {
  EXPECT_LE(count, 2);
  EXPECT_EQ(type_handle, 77);
  for (std::int64_t i = -1; i < 4 * count - 1; i += 2)
    static_cast<int*>(inout)[i] += 10 * static_cast<int*>(in)[i];
}

TEST(UserOps, SeeTheTypesOwnLayoutInPiecesThatTheyCanCount) {
  const Reduction reduction = [] {
    const std::array<std::int64_t, 2> places = {-1, 1};
    const TypeRef two = type_indexed_block(1, places, Datatype::of(Predefined::c_int));
    const TypeRef type = type_resized(*two, -4, 16);
    type->set_handle(77);
    return Reduction(*make_ref<Op>(UserFunction{shift_in, 2}, false), *type);
  }();
  const std::array in = {1, 2, 3, 4, 5, 6};
  std::array inout = {6, 5, 4, 3, 2, 1};
  reduction.apply(reinterpret_cast<const std::byte*>(&in), reinterpret_cast<std::byte*>(&inout), 3);
  EXPECT_THAT(inout, ElementsAre(16, 25, 34, 43, 52, 61));
  EXPECT_FALSE(reduction.commutative());
}

void add_aligned(void* in, void* inout, std::int64_t /*count*/, std::int32_t /*type_handle*/) {
  ASSERT_EQ(reinterpret_cast<std::uintptr_t>(inout) % alignof(double), 0);
  *static_cast<double*>(inout) += *static_cast<double*>(in);
}

TEST(UserOps, AreGivenAlignedElements) {
  const Ref<Op> op = make_ref<Op>(UserFunction{add_aligned}, true);
  double value = 1.5;
  alignas(double) std::array<std::byte, 9> inout{};
  std::memcpy(&inout[1], &value, sizeof value);
  Reduction(*op, Datatype::of(Predefined::c_double))
      .apply(reinterpret_cast<std::byte*>(&value), &inout[1], 1);
  std::memcpy(&value, &inout[1], sizeof value);
  EXPECT_EQ(value, 3.0);
}

}  // namespace
}  // namespace tutti::mpi::reduction_test
