#pragma once

// MPI's datatype constructors. Each throws an Error for arguments that MPI forbids.

#include <cstdint>
#include <span>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi {

// Types are walked by recursion, on a rank's stack. Each dimension of an array is a level too.
inline constexpr std::int32_t max_type_depth = 1000;

using Numbers = std::span<const std::int64_t>;

TypeRef type_dup(const Datatype& old);
TypeRef type_resized(const Datatype& old, std::int64_t lower_bound, std::int64_t extent);
TypeRef type_contiguous(std::int64_t count, const Datatype& old);
TypeRef type_vector(std::int64_t count, std::int64_t length, std::int64_t stride,
                    const Datatype& old);
TypeRef type_hvector(std::int64_t count, std::int64_t length, std::int64_t stride,
                     const Datatype& old);
TypeRef type_indexed(Numbers lengths, Numbers displacements, const Datatype& old);
TypeRef type_hindexed(Numbers lengths, Numbers displacements, const Datatype& old);
TypeRef type_indexed_block(std::int64_t length, Numbers displacements, const Datatype& old);
TypeRef type_hindexed_block(std::int64_t length, Numbers displacements, const Datatype& old);
TypeRef type_struct(Numbers lengths, Numbers displacements, std::span<const TypeRef> types);

enum class Order : std::uint8_t { c, fortran };
enum class Distribution : std::uint8_t { block, cyclic, none };
inline constexpr std::int64_t default_distribution_argument = INT64_MIN;

TypeRef type_subarray(Numbers sizes, Numbers subsizes, Numbers starts, Order order,
                      const Datatype& old);
TypeRef type_darray(std::int64_t size, std::int64_t rank, Numbers sizes,
                    std::span<const Distribution> distributions, Numbers arguments, Numbers grid,
                    Order order, const Datatype& old);

}  // namespace tutti::mpi
