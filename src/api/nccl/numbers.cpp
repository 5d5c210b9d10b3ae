#include "api/nccl/numbers.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "api/mpi/op/loops.hpp"

namespace tutti::nccl {

// With 3 bits of fraction there are no infinities, and the last exponent holds numbers too.
template <int fraction_bits>
double ByteFloat<fraction_bits>::value() const {
  constexpr int bias = (1 << (6 - fraction_bits)) - 1;
  constexpr int largest = fraction_bits == 3 ? 0x7E : 0x7B;
  const int magnitude = bits & 0x7F;
  const int exponent = std::max(magnitude >> fraction_bits, 1);
  double size =
      std::ldexp(magnitude - ((exponent - 1) << fraction_bits), exponent - bias - fraction_bits);
  if (magnitude > largest) size = magnitude == 0x7C ? INFINITY : NAN;
  return (bits & 0x80) != 0 ? -size : size;
}

template <int fraction_bits>
ByteFloat<fraction_bits> ByteFloat<fraction_bits>::nearest_to(double value) {
  constexpr int least_exponent = 2 - (1 << (6 - fraction_bits));
  constexpr int largest = fraction_bits == 3 ? 0x7E : 0x7B;
  if (std::isnan(value)) return {0x7F};
  const double size = std::min(std::abs(value), 0x1p20);
  const int exponent = size == 0 ? least_exponent : std::max(std::ilogb(size), least_exponent);
  const int magnitude = ((exponent - least_exponent) << fraction_bits) +
                        static_cast<int>(std::rint(std::ldexp(size, fraction_bits - exponent)));
  return {static_cast<std::uint8_t>(std::min(magnitude, largest) | (std::signbit(value) << 7))};
}

template struct ByteFloat<2>;
template struct ByteFloat<3>;

namespace {

// Integers wrap round.
template <class T>
auto widened(T element) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<std::uint64_t>(element);
  else if constexpr (std::is_floating_point_v<T>)
    return static_cast<double>(element);
  else
    return element.value();
}

template <class T>
T element_at(const std::byte* place) {
  T element;
  std::memcpy(&element, place, sizeof element);
  return element;
}

template <class T>
void change_each(std::byte* data, std::size_t count, auto change) {
  for (std::size_t index = 0; index < count; ++index, data += sizeof(T)) {
    const T changed = element_from<T>(change(element_at<T>(data)));
    std::memcpy(data, &changed, sizeof changed);
  }
}

template <class T, mpi::BuiltinOp op>
void reduce_bytes(const std::byte* in, std::byte* inout, std::int64_t count) {
  change_each<T>(inout, count, [&in](T element) {
    const double left = element_at<T>(in++).value();
    if (op == mpi::BuiltinOp::max) return std::fmax(left, element.value());
    if (op == mpi::BuiltinOp::min) return std::fmin(left, element.value());
    return op == mpi::BuiltinOp::sum ? left + element.value() : left * element.value();
  });
}

template <class T>
mpi::ReduceLoop loop_on_bytes(mpi::BuiltinOp op) {
  using enum mpi::BuiltinOp;
  if (op == max) return reduce_bytes<T, max>;
  if (op == min) return reduce_bytes<T, min>;
  return op == sum ? reduce_bytes<T, sum> : reduce_bytes<T, prod>;
}

mpi::ReduceLoop loop_of(ncclDataType_t type, ncclRedOp_t op) {
  using enum mpi::BuiltinOp;
  using enum mpi::Predefined;
  constexpr std::array ops{sum, prod, max, min, sum, sum};
  constexpr std::array types{int8,   uint8,   int32,   uint32,   int64,
                             uint64, float16, c_float, c_double, bfloat16};
  if (type == ncclFloat8e4m3) return loop_on_bytes<ByteFloat<3>>(ops[op]);
  if (type == ncclFloat8e5m2) return loop_on_bytes<ByteFloat<2>>(ops[op]);
  return mpi::find_loop(ops[op], types[type]);
}

}  // namespace

std::size_t size_of(ncclDataType_t type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

std::string_view name_of(ncclDataType_t type) {
  constexpr std::array names{"ncclInt8",    "ncclUint8",    "ncclInt32",      "ncclUint32",
                             "ncclInt64",   "ncclUint64",   "ncclFloat16",    "ncclFloat32",
                             "ncclFloat64", "ncclBfloat16", "ncclFloat8e4m3", "ncclFloat8e5m2"};
  return names[type];
}

std::string_view name_of(ncclRedOp_t op) {
  constexpr std::array names{"ncclSum", "ncclProd", "ncclMax",
                             "ncclMin", "ncclAvg",  "a pre-multiplied sum"};
  return names[op];
}

Reducer::Reducer(ncclDataType_t type, ncclRedOp_t op) : loop_(loop_of(type, op)) {}

void scale(ncclDataType_t type, std::byte* data, std::size_t count, const std::byte* factor) {
  with_type(type, [&]<class T>(T) {
    const auto by = widened(element_at<T>(factor));
    change_each<T>(data, count, [by](T element) { return widened(element) * by; });
  });
}

void divide(ncclDataType_t type, std::byte* data, std::size_t count, int divisor) {
  with_type(type, [&]<class T>(T) {
    change_each<T>(data, count, [divisor](T element) {
      if constexpr (std::is_integral_v<T>)
        return element / divisor;
      else
        return widened(element) / divisor;
    });
  });
}

bool is_reducible_in_switch(ncclDataType_t type, ncclRedOp_t op) {
  if (size_of(type) == 1) return false;
  const bool only_adds = type == ncclFloat32 || type == ncclFloat64;
  return op == ncclSum || (!only_adds && (op == ncclMax || op == ncclMin));
}

}  // namespace tutti::nccl
