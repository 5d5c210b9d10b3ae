#include "api/mpi/datatype/shape.hpp"

#include <algorithm>
#include <functional>

#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

// Well inside 64 bits, so that differences and sums of a few offsets cannot overflow.
constexpr std::int64_t max_offset = std::int64_t{1} << 61;

std::int64_t checked_offset(std::int64_t at, std::int64_t by) {
  const std::int64_t sum = checked_sum(at, by);
  if (sum > max_offset || sum < -max_offset) refuse_too_large();
  return sum;
}

template <typename Further>
Shape::Bound outer_bound(Shape::Bound one, Shape::Bound other, Further further) {
  if (one.origin < other.origin) std::swap(one, other);
  const bool hidden = other.origin == Shape::Origin::nothing ||
                      (one.origin == Shape::Origin::marker && other.origin != one.origin);
  if (!hidden && further(other.at, one.at)) one.at = other.at;
  return one;
}

// Moves the lower bounds by one distance and the upper bounds by another.
Shape stretched(Shape shape, std::int64_t down, std::int64_t up) {
  if (shape.lower.origin == Shape::Origin::nothing) return shape;
  shape.lower.at = checked_offset(shape.lower.at, down);
  shape.upper.at = checked_offset(shape.upper.at, up);
  if (shape.size == 0) return shape;
  shape.true_lower = checked_offset(shape.true_lower, down);
  shape.true_upper = checked_offset(shape.true_upper, up);
  return shape;
}

}  // namespace

void refuse_too_large() {
  fail(ErrorClass::count, "the data are too large: sizes must stay below 2^63 bytes, offsets 2^61");
}

Shape Shape::repeated(std::int64_t count, std::int64_t stride) const {
  if (count == 0) return {};
  const std::int64_t last = checked_product(count - 1, stride);
  Shape result = stretched(*this, std::min<std::int64_t>(last, 0), std::max<std::int64_t>(last, 0));
  result.size = checked_product(size, count);
  result.elements *= count;
  result.external_size *= count;
  return result;
}

Shape Shape::moved(std::int64_t offset) const {
  return stretched(*this, offset, offset);
}

Shape Shape::resized(std::int64_t lower_bound, std::int64_t new_extent) const {
  Shape result = *this;
  result.lower = {checked_offset(lower_bound, 0), Origin::resized};
  result.upper = {checked_offset(lower_bound, new_extent), Origin::resized};
  return result;
}

Shape Shape::joined(const Shape& other) const {
  Shape result = size > 0 ? *this : other;
  if (size > 0 && other.size > 0) {
    result.size = checked_sum(size, other.size);
    result.true_lower = std::min(true_lower, other.true_lower);
    result.true_upper = std::max(true_upper, other.true_upper);
    result.elements = elements + other.elements;
    result.external_size = external_size + other.external_size;
    result.alignment = std::max(alignment, other.alignment);
  }
  result.lower = outer_bound(lower, other.lower, std::less());
  result.upper = outer_bound(upper, other.upper, std::greater());
  return result;
}

Shape Shape::padded() const {
  Shape result = *this;
  const std::int64_t excess = extent() % alignment;
  if (upper.origin == Origin::data && excess > 0) result.upper.at += alignment - excess;
  return result;
}

}  // namespace tutti::mpi
