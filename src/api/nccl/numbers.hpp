#pragma once

// NCCL's types of elements, and its arithmetic on them.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "api/mpi/datatype/short_float.hpp"
#include "coll/memory/reducer.hpp"
#include "nccl_functions.hpp"

namespace tutti::nccl {

// A floating-point number of 8 bits. What is too large becomes the largest finite number.
template <int fraction_bits>
struct ByteFloat {
  std::uint8_t bits;

  static ByteFloat nearest_to(double value);
  double value() const;
};

// Calls the visitor with a zero of that type.
auto with_type(ncclDataType_t type, auto visitor) {
  switch (type) {
    case ncclInt8:
      return visitor(std::int8_t{});
    case ncclUint8:
      return visitor(std::uint8_t{});
    case ncclInt32:
      return visitor(std::int32_t{});
    case ncclUint32:
      return visitor(std::uint32_t{});
    case ncclInt64:
      return visitor(std::int64_t{});
    case ncclUint64:
      return visitor(std::uint64_t{});
    case ncclFloat16:
      return visitor(mpi::Half{});
    case ncclFloat32:
      return visitor(float{});
    case ncclFloat64:
      return visitor(double{});
    case ncclBfloat16:
      return visitor(mpi::BrainFloat{});
    case ncclFloat8e4m3:
      return visitor(ByteFloat<3>{});
    default:
      return visitor(ByteFloat<2>{});
  }
}

template <class T>
T element_from(auto value) {
  if constexpr (std::is_arithmetic_v<T>)
    return static_cast<T>(value);
  else
    return T::nearest_to(static_cast<double>(value));
}

std::size_t size_of(ncclDataType_t type);
std::string_view name_of(ncclDataType_t type);
constexpr bool is_integer(ncclDataType_t type) {
  return type <= ncclUint64;
}

// Stands for every op that ncclRedOpCreatePreMulSum has made.
inline constexpr ncclRedOp_t scaled_sum = ncclNumOps;
std::string_view name_of(ncclRedOp_t op);

// An average and a scaled sum add, and leave the rest to the two functions below.
class Reducer final : public coll::Reducer {
 public:
  Reducer(ncclDataType_t type, ncclRedOp_t op);
  void apply(const std::byte* in, std::byte* inout, std::int64_t count) const override {
    loop_(in, inout, count);
  }

 private:
  void (*loop_)(const std::byte* in, std::byte* inout, std::int64_t count);
};

// `factor` is one element.
void scale(ncclDataType_t type, std::byte* data, std::size_t count, const std::byte* factor);

// NCCL divides integers after it has added them, and other numbers before, so they cannot overflow.
void divide(ncclDataType_t type, std::byte* data, std::size_t count, int divisor);

// Whether an NVSwitch can do the reduction.
bool is_reducible_in_switch(ncclDataType_t type, ncclRedOp_t op);

}  // namespace tutti::nccl
