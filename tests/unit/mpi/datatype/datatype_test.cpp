#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <cstring>
#include <vector>

#include "api/mpi/datatype/constructors.hpp"
#include "api/mpi/datatype/elements.hpp"
#include "api/mpi/datatype/fortran_types.hpp"
#include "api/mpi/datatype/message_buffer.hpp"
#include "api/mpi/datatype/packing.hpp"
#include "error_of.hpp"

namespace tutti::mpi::datatype_test {
namespace {

using oracle::error_of;
using testing::ElementsAre;
using List = std::vector<std::int64_t>;

const Datatype& ints = Datatype::of(Predefined::c_int);

TypeRef struct_of(const List& displacements, const std::vector<Predefined>& members) {
  std::vector<TypeRef> types;
  types.reserve(members.size());
  for (const Predefined member : members)
    types.emplace_back(Datatype::of(member));
  return type_struct(List(members.size(), 1), displacements, types);
}

template <typename Value>
void expect_laid_out_as_in_c(Predefined id) {
  struct Pair {
    Value value;
    int index;
  };
  EXPECT_EQ(Datatype::of(id).size(), sizeof(Value) + sizeof(int));
  EXPECT_EQ(Datatype::of(id).extent(), sizeof(Pair));
  EXPECT_EQ(Datatype::of(id).true_extent(), offsetof(Pair, index) + sizeof(int));
}

TEST(Datatype, PairsAreLaidOutAsInC) {
  expect_laid_out_as_in_c<float>(Predefined::float_int);
  expect_laid_out_as_in_c<double>(Predefined::double_int);
  expect_laid_out_as_in_c<long>(Predefined::long_int);
  expect_laid_out_as_in_c<short>(Predefined::short_int);
  expect_laid_out_as_in_c<long double>(Predefined::long_double_int);
}

TEST(Datatype, AComplexNumberIsOneElementAlignedAsItsParts) {
  const TypeRef type = struct_of({0, 8}, {Predefined::c_float_complex, Predefined::c_char});
  EXPECT_EQ(type->extent(), 12);
  EXPECT_EQ(elements_in(9, *type), 2);
}

// The example of MPI 2.2, section 4.1.6.
TEST(Datatype, MarkersOverrideTheData) {
  const TypeRef one = struct_of({-3, 0, 6}, {Predefined::lb, Predefined::c_int, Predefined::ub});
  const TypeRef two = type_contiguous(2, *one);
  EXPECT_EQ(two->lower_bound(), -3);
  EXPECT_EQ(two->extent(), 18);

  const TypeRef more = type_struct(List{1, 1}, List{0, 100}, std::array{one, TypeRef(ints)});
  EXPECT_EQ(more->extent(), 9);
  EXPECT_EQ(more->true_extent(), 104);
}

TEST(Datatype, AbsoluteAddressesStartAtBottom) {
  int first = 1;
  int second = 2;
  const List addresses = {reinterpret_cast<std::int64_t>(&second),
                          reinterpret_cast<std::int64_t>(&first)};
  std::array<int, 2> packed{};
  type_hindexed_block(1, addresses, ints)
      ->pack(nullptr, 1, reinterpret_cast<std::byte*>(packed.data()));
  EXPECT_THAT(packed, ElementsAre(2, 1));
}

TEST(Datatype, HugeTypesCostNoMoreThanTheirArguments) {
  constexpr std::int64_t many = std::int64_t{1} << 25;
  const TypeRef type = type_hvector(many, 1, 12 * many, *type_vector(many, 1, 2, ints));
  EXPECT_EQ(type->size(), 4 * many * many);
  EXPECT_EQ(elements_in(type->size() - 4, *type), many * many - 1);
  EXPECT_EQ(error_of([&] { type_contiguous(many, *type); }), ErrorClass::count);
  EXPECT_EQ(error_of([&] { type->bytes(many); }), ErrorClass::count);
  EXPECT_EQ(error_of([&] { type_resized(ints, INT64_MAX, 1); }), ErrorClass::count);
}

TEST(Datatype, NestsUpToTheLimit) {
  TypeRef type(ints);
  std::vector<int> values = {0};
  for (int depth = 1; depth <= max_type_depth; ++depth) {
    type = type_struct(List{1, 1}, List{4, 0}, std::array{type, TypeRef(ints)});
    values.push_back(depth);
  }
  std::vector<int> packed(values.size());
  type->pack(values.data(), 1, reinterpret_cast<std::byte*>(packed.data()));
  EXPECT_EQ(packed, std::vector(values.rbegin(), values.rend()));
  EXPECT_EQ(error_of([&] { type_dup(*type); }), ErrorClass::type);
}

TEST(Datatype, RefusesWhatMpiForbids) {
  EXPECT_EQ(error_of([] { type_contiguous(-1, ints); }), ErrorClass::count);
  EXPECT_EQ(error_of([] { type_indexed(List{-1}, List{0}, ints); }), ErrorClass::arg);
  EXPECT_EQ(error_of([] { type_subarray(List{4}, List{3}, List{2}, Order::c, ints); }),
            ErrorClass::arg);
  const auto blocks = [](std::int64_t size, std::int64_t block) {
    return error_of([=] {
      type_darray(size, 0, List{9}, std::array{Distribution::block}, List{block}, List{2}, Order::c,
                  ints);
    });
  };
  EXPECT_EQ(blocks(2, 5), std::nullopt);
  EXPECT_EQ(blocks(2, 4), ErrorClass::arg);
  EXPECT_EQ(blocks(3, 5), ErrorClass::arg);
}

TEST(Datatype, FortranKindsAreTheSmallestThatServe) {
  EXPECT_EQ(F90Types().integer(9)->size(), 4);
  EXPECT_EQ(F90Types().integer(10)->size(), 8);
  EXPECT_EQ(F90Types().real(6, -1)->size(), 4);
  EXPECT_EQ(F90Types().complex(6, 38)->size(), 16);
  EXPECT_EQ(error_of([] { F90Types().real(34, -1); }), ErrorClass::arg);
  EXPECT_EQ(type_matching_size(TypeGroup::floating, 8).name(), "MPI_REAL8");
  EXPECT_EQ(error_of([] { type_matching_size(TypeGroup::integer, 3); }), ErrorClass::arg);
}

TEST(MessageBuffer, RegularDataAreNotStaged) {
  std::array<int, 64> values{};
  const SendBuffer evenly(values.data(), 1, *type_indexed_block(2, List{1, 6, 11}, ints));
  EXPECT_EQ(evenly.region().address, reinterpret_cast<kernel::Address>(&values[1]));
  EXPECT_EQ(evenly.region().run, 8);
  EXPECT_EQ(evenly.region().stride, 20);

  const TypeRef face = type_subarray(List{4, 4, 4}, List{4, 4, 1}, List{0, 0, 3}, Order::c, ints);
  EXPECT_FALSE(SendBuffer(values.data(), 1, *face).is_staged());
}

TEST(MessageBuffer, AReceiveOutlivesItsTypeAndIgnoresExcess) {
  std::array<int, 4> values{};
  const ReceiveBuffer receive(values.data(), 1, *type_indexed_block(1, List{3, 0, 2}, ints));
  const std::array message = {1, 2, 3};
  std::memcpy(reinterpret_cast<void*>(receive.region().address), &message, sizeof message);
  receive.deliver(100);
  EXPECT_THAT(values, ElementsAre(2, 0, 3, 1));
}

TEST(Packing, StopsAtTheEndOfTheBuffer) {
  std::array<int, 3> values{};
  std::array<std::byte, 16> packed{};
  const auto pack_at = [&](std::int64_t position) {
    return pack(values.data(), 3, ints, {packed.data(), 16, position}, Representation::native);
  };
  EXPECT_EQ(pack_at(4), 16);
  EXPECT_EQ(error_of([&] { pack_at(5); }), ErrorClass::truncate);
  EXPECT_EQ(error_of([&] { pack_at(-1); }), ErrorClass::arg);
}

template <typename T>
void expect_external(Predefined id, const T& value, const std::vector<std::uint8_t>& expected) {
  const Datatype& type = Datatype::of(id);
  std::vector<std::uint8_t> packed(packed_size(1, type, Representation::external32));
  const PackedBuffer buffer{packed.data(), std::ssize(packed), 0};
  pack(&value, 1, type, buffer, Representation::external32);
  EXPECT_EQ(packed, expected) << type.name();
  T back{};
  unpack(buffer, &back, 1, type, Representation::external32);
  EXPECT_EQ(back, value) << type.name();
}

TEST(Packing, External32IsBigEndianWithItsOwnSizes) {
  expect_external(Predefined::c_int, 0x01020304, {1, 2, 3, 4});
  expect_external(Predefined::c_long, -2L, {0xff, 0xff, 0xff, 0xfe});
  expect_external(Predefined::c_unsigned_long, 0xfffffffeUL, {0xff, 0xff, 0xff, 0xfe});
  expect_external(Predefined::c_wchar, L'\xabcd', {0xab, 0xcd});
  expect_external(Predefined::c_float_complex, std::complex(1.0F, -2.0F),
                  {0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0});
  expect_external(Predefined::c_long_double, 1.5L,
                  {0x3f, 0xff, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  expect_external(Predefined::short_int, std::pair<short, int>(1, 2), {0, 1, 0, 0, 0, 2});
}

}  // namespace
}  // namespace tutti::mpi::datatype_test
