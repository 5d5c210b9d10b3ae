#include "api/mpi/op/loops.hpp"

#include <cstring>
#include <type_traits>

#include "api/mpi/datatype/quad.hpp"
#include "api/mpi/datatype/short_float.hpp"

namespace tutti::mpi {
namespace {

template <typename T>
T load_unaligned(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <typename T>
void store_unaligned(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

// Small unsigned types would be promoted to int, whose overflow is undefined.
template <typename T>
using Wrapping = std::common_type_t<T, unsigned>;

template <BuiltinOp op, typename T>
T combine_numbers(T left, T right) {
  using enum BuiltinOp;
  if constexpr (op == max) return left > right ? left : right;
  if constexpr (op == min) return left < right ? left : right;
  if constexpr (op == sum) return left + right;
  if constexpr (op == prod) return Wrapping<T>{left} * right;
  if constexpr (op == land) return (left != 0) & (right != 0);
  if constexpr (op == lor) return (left != 0) | (right != 0);
  if constexpr (op == lxor) return (left != 0) ^ (right != 0);
  if constexpr (op == band) return left & right;
  if constexpr (op == bor) return left | right;
  if constexpr (op == bxor) return left ^ right;
}

// `numbers` to an element: a complex sum is two real ones.
template <BuiltinOp op, typename T, int numbers = 1>
void number_loop(const std::byte* in, std::byte* inout, std::int64_t count) {
#pragma omp simd
  for (std::int64_t i = 0; i < count * numbers; ++i) {
    const T left = load_unaligned<T>(in + i * sizeof(T));
    const T right = load_unaligned<T>(inout + i * sizeof(T));
    store_unaligned(inout + i * sizeof(T), combine_numbers<op>(left, right));
  }
}

template <BuiltinOp op, typename T>
void short_float_loop(const std::byte* in, std::byte* inout, std::int64_t count) {
  for (; count > 0; --count, in += sizeof(T), inout += sizeof(T)) {
    const double left = load_unaligned<T>(in).value();
    const double right = load_unaligned<T>(inout).value();
    store_unaligned(inout, T::nearest_to(combine_numbers<op>(left, right)));
  }
}

template <typename T>
void complex_product_loop(const std::byte* in, std::byte* inout, std::int64_t count) {
  for (; count > 0; --count, in += 2 * sizeof(T), inout += 2 * sizeof(T)) {
    const T a = load_unaligned<T>(in);
    const T b = load_unaligned<T>(in + sizeof(T));
    const T c = load_unaligned<T>(inout);
    const T d = load_unaligned<T>(inout + sizeof(T));
    store_unaligned(inout, a * c - b * d);
    store_unaligned(inout + sizeof(T), a * d + b * c);
  }
}

template <BuiltinOp op, typename Value, typename Index>
void location_loop(const std::byte* in, std::byte* inout, std::int64_t count) {
  constexpr std::size_t pair = sizeof(Value) + sizeof(Index);
  for (; count > 0; --count, in += pair, inout += pair) {
    const auto left = load_unaligned<Value>(in);
    const auto right = load_unaligned<Value>(inout);
    const bool better = op == BuiltinOp::maxloc ? left > right : left < right;
    const bool earlier =
        load_unaligned<Index>(in + sizeof(Value)) < load_unaligned<Index>(inout + sizeof(Value));
    if (better || (left == right && earlier)) std::memmove(inout, in, pair);
  }
}

template <typename T>
ReduceLoop logical_loop(BuiltinOp op) {
  if (op == BuiltinOp::land) return number_loop<BuiltinOp::land, T>;
  if (op == BuiltinOp::lor) return number_loop<BuiltinOp::lor, T>;
  if (op == BuiltinOp::lxor) return number_loop<BuiltinOp::lxor, T>;
  return nullptr;
}

template <typename T>
ReduceLoop bitwise_loop(BuiltinOp op) {
  if (op == BuiltinOp::band) return number_loop<BuiltinOp::band, T>;
  if (op == BuiltinOp::bor) return number_loop<BuiltinOp::bor, T>;
  if (op == BuiltinOp::bxor) return number_loop<BuiltinOp::bxor, T>;
  return nullptr;
}

// Only comparisons need the sign. The rest is done on `Bits`, where overflow wraps round.
template <typename T, typename Bits>
ReduceLoop real_loop(BuiltinOp op) {
  if (op == BuiltinOp::max) return number_loop<BuiltinOp::max, T>;
  if (op == BuiltinOp::min) return number_loop<BuiltinOp::min, T>;
  if (op == BuiltinOp::sum) return number_loop<BuiltinOp::sum, Bits>;
  if (op == BuiltinOp::prod) return number_loop<BuiltinOp::prod, Bits>;
  return logical_loop<Bits>(op);
}

template <typename Value, typename Index>
ReduceLoop pair_loop(BuiltinOp op) {
  if (op == BuiltinOp::minloc) return location_loop<BuiltinOp::minloc, Value, Index>;
  if (op == BuiltinOp::maxloc) return location_loop<BuiltinOp::maxloc, Value, Index>;
  return nullptr;
}

template <typename T>
ReduceLoop integer_loop(BuiltinOp op, TypeGroup group) {
  using Bits = std::make_unsigned_t<T>;
  if (group == TypeGroup::pair) return pair_loop<T, int>(op);
  if (group == TypeGroup::logical) return logical_loop<Bits>(op);
  const ReduceLoop bitwise = bitwise_loop<Bits>(op);
  return bitwise || group == TypeGroup::byte ? bitwise : real_loop<T, Bits>(op);
}

template <typename T>
ReduceLoop floating_loop(BuiltinOp op, const PredefinedFacts& type) {
  if (type.group == TypeGroup::pair)
    return type.index == type.number ? pair_loop<T, T>(op) : pair_loop<T, int>(op);
  if (type.group == TypeGroup::floating) return real_loop<T, T>(op);
  if (op == BuiltinOp::sum) return number_loop<BuiltinOp::sum, T, 2>;
  if (op == BuiltinOp::prod) return complex_product_loop<T>;
  return nullptr;
}

template <typename T>
ReduceLoop short_loop(BuiltinOp op) {
  if (op == BuiltinOp::max) return short_float_loop<BuiltinOp::max, T>;
  if (op == BuiltinOp::min) return short_float_loop<BuiltinOp::min, T>;
  if (op == BuiltinOp::sum) return short_float_loop<BuiltinOp::sum, T>;
  if (op == BuiltinOp::prod) return short_float_loop<BuiltinOp::prod, T>;
  return nullptr;
}

}  // namespace

ReduceLoop find_loop(BuiltinOp op, Predefined type) {
  const PredefinedFacts& basic = facts(type);
  if (basic.group == TypeGroup::none) return nullptr;
  switch (basic.number) {
    case Number::i8:
      return integer_loop<std::int8_t>(op, basic.group);
    case Number::i16:
      return integer_loop<std::int16_t>(op, basic.group);
    case Number::i32:
      return integer_loop<std::int32_t>(op, basic.group);
    case Number::i64:
      return integer_loop<std::int64_t>(op, basic.group);
    case Number::u8:
      return integer_loop<std::uint8_t>(op, basic.group);
    case Number::u16:
      return integer_loop<std::uint16_t>(op, basic.group);
    case Number::u32:
      return integer_loop<std::uint32_t>(op, basic.group);
    case Number::u64:
      return integer_loop<std::uint64_t>(op, basic.group);
    case Number::f16:
      return short_loop<Half>(op);
    case Number::bf16:
      return short_loop<BrainFloat>(op);
    case Number::f32:
      return floating_loop<float>(op, basic);
    case Number::f64:
      return floating_loop<double>(op, basic);
    case Number::extended:
      return floating_loop<long double>(op, basic);
    case Number::quad:
      return floating_loop<Quad>(op, basic);
  }
  return nullptr;
}

}  // namespace tutti::mpi
