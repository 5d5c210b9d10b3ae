#include "api/mpi/datatype/predefined.hpp"

#include <array>
#include <type_traits>

namespace tutti::mpi {
namespace {

static_assert(sizeof(long) == 8 && sizeof(wchar_t) == 4 && sizeof(long double) == 16);

constexpr std::array<PredefinedFacts, predefined_count> list_predefined() {
  using enum TypeGroup;
  using enum Number;
  constexpr Number plain_char = std::is_signed_v<char> ? i8 : u8;
  return {{
      {Predefined::byte, "MPI_BYTE", byte, u8, 1},
      {Predefined::packed, "MPI_PACKED", none, u8, 1},
      {Predefined::lb, "MPI_LB", none, u8, 0},
      {Predefined::ub, "MPI_UB", none, u8, 0},
      {Predefined::aint, "MPI_AINT", integer, i64, 8},
      {Predefined::offset, "MPI_OFFSET", integer, i64, 8},
      {Predefined::count, "MPI_COUNT", integer, i64, 8},

      {Predefined::c_char, "MPI_CHAR", integer, plain_char, 1},
      {Predefined::c_signed_char, "MPI_SIGNED_CHAR", integer, i8, 1},
      {Predefined::c_unsigned_char, "MPI_UNSIGNED_CHAR", integer, u8, 1},
      {Predefined::c_wchar, "MPI_WCHAR", none, u32, 2},
      {Predefined::c_short, "MPI_SHORT", integer, i16, 2},
      {Predefined::c_unsigned_short, "MPI_UNSIGNED_SHORT", integer, u16, 2},
      {Predefined::c_int, "MPI_INT", integer, i32, 4},
      {Predefined::c_unsigned, "MPI_UNSIGNED", integer, u32, 4},
      {Predefined::c_long, "MPI_LONG", integer, i64, 4},
      {Predefined::c_unsigned_long, "MPI_UNSIGNED_LONG", integer, u64, 4},
      {Predefined::c_long_long, "MPI_LONG_LONG_INT", integer, i64, 8},
      {Predefined::c_unsigned_long_long, "MPI_UNSIGNED_LONG_LONG", integer, u64, 8},
      {Predefined::c_float, "MPI_FLOAT", floating, f32, 4},
      {Predefined::c_double, "MPI_DOUBLE", floating, f64, 8},
      {Predefined::c_long_double, "MPI_LONG_DOUBLE", floating, extended, 16},
      {Predefined::c_bool, "MPI_C_BOOL", logical, u8, 1},
      {Predefined::c_float_complex, "MPI_C_COMPLEX", complex, f32, 4},
      {Predefined::c_double_complex, "MPI_C_DOUBLE_COMPLEX", complex, f64, 8},
      {Predefined::c_long_double_complex, "MPI_C_LONG_DOUBLE_COMPLEX", complex, extended, 16},
      {Predefined::int8, "MPI_INT8_T", integer, i8, 1},
      {Predefined::int16, "MPI_INT16_T", integer, i16, 2},
      {Predefined::int32, "MPI_INT32_T", integer, i32, 4},
      {Predefined::int64, "MPI_INT64_T", integer, i64, 8},
      {Predefined::uint8, "MPI_UINT8_T", integer, u8, 1},
      {Predefined::uint16, "MPI_UINT16_T", integer, u16, 2},
      {Predefined::uint32, "MPI_UINT32_T", integer, u32, 4},
      {Predefined::uint64, "MPI_UINT64_T", integer, u64, 8},
      {Predefined::float16, "MPIX_C_FLOAT16", floating, f16, 2},
      {Predefined::bfloat16, "MPIX_BFLOAT16", floating, bf16, 2},

      {Predefined::cxx_bool, "MPI_CXX_BOOL", logical, u8, 1},
      {Predefined::cxx_float_complex, "MPI_CXX_FLOAT_COMPLEX", complex, f32, 4},
      {Predefined::cxx_double_complex, "MPI_CXX_DOUBLE_COMPLEX", complex, f64, 8},
      {Predefined::cxx_long_double_complex, "MPI_CXX_LONG_DOUBLE_COMPLEX", complex, extended, 16},

      {Predefined::f_character, "MPI_CHARACTER", integer, plain_char, 1},
      {Predefined::f_logical, "MPI_LOGICAL", logical, i32, 4},
      {Predefined::f_integer, "MPI_INTEGER", integer, i32, 4},
      {Predefined::f_real, "MPI_REAL", floating, f32, 4},
      {Predefined::f_double_precision, "MPI_DOUBLE_PRECISION", floating, f64, 8},
      {Predefined::f_complex, "MPI_COMPLEX", complex, f32, 4},
      {Predefined::f_double_complex, "MPI_DOUBLE_COMPLEX", complex, f64, 8},
      {Predefined::f_integer1, "MPI_INTEGER1", integer, i8, 1},
      {Predefined::f_integer2, "MPI_INTEGER2", integer, i16, 2},
      {Predefined::f_integer4, "MPI_INTEGER4", integer, i32, 4},
      {Predefined::f_integer8, "MPI_INTEGER8", integer, i64, 8},
      {Predefined::f_logical1, "MPI_LOGICAL1", logical, i8, 1},
      {Predefined::f_logical2, "MPI_LOGICAL2", logical, i16, 2},
      {Predefined::f_logical4, "MPI_LOGICAL4", logical, i32, 4},
      {Predefined::f_logical8, "MPI_LOGICAL8", logical, i64, 8},
      {Predefined::f_real2, "MPI_REAL2", floating, f16, 2},
      {Predefined::f_real4, "MPI_REAL4", floating, f32, 4},
      {Predefined::f_real8, "MPI_REAL8", floating, f64, 8},
      {Predefined::f_real16, "MPI_REAL16", floating, quad, 16},
      {Predefined::f_complex8, "MPI_COMPLEX8", complex, f32, 4},
      {Predefined::f_complex16, "MPI_COMPLEX16", complex, f64, 8},
      {Predefined::f_complex32, "MPI_COMPLEX32", complex, quad, 16},

      {Predefined::float_int, "MPI_FLOAT_INT", pair, f32, 4},
      {Predefined::double_int, "MPI_DOUBLE_INT", pair, f64, 8},
      {Predefined::long_int, "MPI_LONG_INT", pair, i64, 4},
      {Predefined::short_int, "MPI_SHORT_INT", pair, i16, 2},
      {Predefined::long_double_int, "MPI_LONG_DOUBLE_INT", pair, extended, 16},
      {Predefined::two_int, "MPI_2INT", pair, i32, 4},
      {Predefined::two_integer, "MPI_2INTEGER", pair, i32, 4},
      {Predefined::two_real, "MPI_2REAL", pair, f32, 4, f32},
      {Predefined::two_double_precision, "MPI_2DOUBLE_PRECISION", pair, f64, 8, f64},
  }};
}

constexpr auto predefined_facts = list_predefined();

constexpr bool facts_are_in_order() {
  for (std::size_t i = 0; i < predefined_count; ++i) {
    if (predefined_facts[i].id != static_cast<Predefined>(i)) return false;
  }
  return true;
}
static_assert(facts_are_in_order());

}  // namespace

const PredefinedFacts& facts(Predefined type) {
  return predefined_facts[static_cast<std::size_t>(type)];
}

}  // namespace tutti::mpi
