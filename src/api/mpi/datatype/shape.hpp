#pragma once

#include <cstdint>

namespace tutti::mpi {

// Everything that MPI asks about a type map without looking at its entries.
struct Shape {
  // What put a bound where it is. MPI_LB and MPI_UB override all else. As in MPICH, the bounds of a
  // resized member do not hide the data of other members.
  enum class Origin : std::uint8_t { nothing, resized, data, marker };

  struct Bound {
    std::int64_t at = 0;
    Origin origin = Origin::nothing;
  };

  std::int64_t size = 0;
  Bound lower;
  Bound upper;
  std::int64_t true_lower = 0;
  std::int64_t true_upper = 0;
  std::int64_t elements = 0;       // basic ones
  std::int64_t external_size = 0;  // in external32
  std::int64_t alignment = 1;

  constexpr std::int64_t extent() const { return upper.at - lower.at; }

  // These throw if a size or a bound does not fit in 64 bits.
  Shape repeated(std::int64_t count, std::int64_t stride) const;
  Shape moved(std::int64_t offset) const;
  Shape resized(std::int64_t lower_bound, std::int64_t new_extent) const;
  Shape joined(const Shape& other) const;
  Shape padded() const;  // as a C struct is, unless the program has set its upper bound
};

[[noreturn]] void refuse_too_large();

inline std::int64_t checked_product(std::int64_t left, std::int64_t right) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product)) refuse_too_large();
  return product;
}

inline std::int64_t checked_sum(std::int64_t left, std::int64_t right) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) refuse_too_large();
  return sum;
}

}  // namespace tutti::mpi
