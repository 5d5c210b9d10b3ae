#include "api/mpi/datatype/type_builder.hpp"

#include <algorithm>
#include <utility>

#include "api/mpi/datatype/constructors.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {

Piece Piece::moved(std::int64_t offset) const {
  Piece result{shape.moved(offset), pattern};
  if (shape.size > 0) result.pattern.offset = checked_sum(pattern.offset, offset);
  return result;
}

Piece Piece::resized(std::int64_t lower_bound, std::int64_t extent) const {
  return {shape.resized(lower_bound, extent), pattern, lasting};
}

void PieceList::add(const Piece& piece) {
  shape = shape.joined(piece.shape);
  append(parts, piece.pattern);
}

TypeBuilder::TypeBuilder(Contents contents, std::int64_t levels) : contents_(std::move(contents)) {
  std::int64_t depth = levels;
  for (const TypeRef& type : contents_.types) {
    if (const DerivedType* derived = as_derived(*type))
      depth = std::max(depth, derived->depth() + levels);
  }
  if (depth > max_type_depth)
    fail(ErrorClass::type, "the datatype would be nested {} deep; the limit is {}", depth,
         max_type_depth);
  depth_ = static_cast<std::int32_t>(depth);
}

Piece TypeBuilder::repeat(const Piece& piece, std::int64_t count, std::int64_t stride) {
  const Shape shape = piece.shape.repeated(count, stride);
  Pattern pattern = repeated(piece.pattern, count, stride);
  if (pattern.parts == &piece.pattern)
    pattern.parts =
        piece.lasting ? piece.lasting : store_.parts.emplace_front(1, piece.pattern).data();
  return {shape, pattern};
}

Piece TypeBuilder::join(PieceList list) {
  if (list.parts.size() <= 1) return {list.shape, list.parts.empty() ? Pattern() : list.parts[0]};
  if (EqualRuns runs = as_equal_runs(list.parts); !runs.places.empty()) {
    const std::vector<std::int64_t>& places = store_.places.emplace_front(std::move(runs.places));
    return {list.shape,
            {.bytes = runs.bytes, .count = std::ssize(places), .places = places.data()}};
  }
  list.parts.shrink_to_fit();
  const std::vector<Pattern>& parts = store_.parts.emplace_front(std::move(list.parts));
  return {list.shape,
          {.bytes = list.shape.size, .parts = parts.data(), .part_count = parts.size()}};
}

TypeRef TypeBuilder::finish(const Piece& piece) {
  return make_ref<DerivedType>(piece.shape, piece.pattern, std::move(store_), std::move(contents_),
                               depth_);
}

}  // namespace tutti::mpi
