#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tutti::mpi {

// Named as in MPI, with `c_` and `f_` before the keywords of C and of Fortran.
enum class Predefined : std::uint8_t {
  byte,
  packed,
  lb,
  ub,
  aint,
  offset,
  count,

  c_char,
  c_signed_char,
  c_unsigned_char,
  c_wchar,
  c_short,
  c_unsigned_short,
  c_int,
  c_unsigned,
  c_long,
  c_unsigned_long,
  c_long_long,
  c_unsigned_long_long,
  c_float,
  c_double,
  c_long_double,
  c_bool,
  c_float_complex,
  c_double_complex,
  c_long_double_complex,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,

  cxx_bool,
  cxx_float_complex,
  cxx_double_complex,
  cxx_long_double_complex,

  f_character,
  f_logical,
  f_integer,
  f_real,
  f_double_precision,
  f_complex,
  f_double_complex,
  f_integer1,
  f_integer2,
  f_integer4,
  f_integer8,
  f_logical1,
  f_logical2,
  f_logical4,
  f_logical8,
  f_real2,
  f_real4,
  f_real8,
  f_real16,
  f_complex8,
  f_complex16,
  f_complex32,

  float_int,
  double_int,
  long_int,
  short_int,
  long_double_int,
  two_int,
  two_integer,
  two_real,
  two_double_precision,
};

inline constexpr std::size_t predefined_count =
    static_cast<std::size_t>(Predefined::two_double_precision) + 1;

// The groups by which MPI says what an op accepts.
enum class TypeGroup : std::uint8_t { none, integer, floating, complex, logical, byte, pair };

// How a number lies in memory. `extended` is long double, and `quad` is IEEE's 128-bit format.
enum class Number : std::uint8_t {
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f16,
  bf16,
  f32,
  f64,
  extended,
  quad
};

constexpr std::int64_t size_of(Number number) {
  constexpr std::int64_t sizes[] = {1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, sizeof(long double), 16};
  return sizes[static_cast<std::size_t>(number)];
}

struct PredefinedFacts {
  Predefined id;
  std::string_view name;
  TypeGroup group;
  Number number;                // of a complex number's parts, or of a pair's value
  std::int64_t external_bytes;  // of one `number` in external32
  Number index = Number::i32;   // of a pair's second member
};

const PredefinedFacts& facts(Predefined type);

}  // namespace tutti::mpi
