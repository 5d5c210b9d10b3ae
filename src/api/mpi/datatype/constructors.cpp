#include "api/mpi/datatype/constructors.hpp"

#include <iterator>
#include <utility>

#include "api/mpi/datatype/type_builder.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

void check_copies(std::int64_t count) {
  if (count < 0) fail(ErrorClass::count, "the count is {}; it must not be negative", count);
}

void check_block_length(std::int64_t length) {
  if (length < 0) fail(ErrorClass::arg, "a block length is {}; it must not be negative", length);
}

// Strides and displacements are given in bytes (as addresses) or in extents (as counts).
std::int64_t distance_in_bytes(std::int64_t distance, ArgumentKind kind, const Datatype& old) {
  return kind == ArgumentKind::address ? distance : checked_product(distance, old.extent());
}

TypeRef make_vector(Combiner combiner, std::int64_t count, std::int64_t length,
                    ArgumentKind stride_kind, std::int64_t stride, const Datatype& old) {
  check_copies(count);
  check_block_length(length);
  TypeBuilder builder(
      {combiner,
       {{ArgumentKind::count, count}, {ArgumentKind::count, length}, {stride_kind, stride}},
       {TypeRef(old)}});
  const Piece block = builder.repeat(Piece::of(old), length);
  return builder.finish(builder.repeat(block, count, distance_in_bytes(stride, stride_kind, old)));
}

// `lengths` and `types` have one entry for each block, or one for all.
TypeRef make_blocks(Combiner combiner, Numbers lengths, ArgumentKind displacement_kind,
                    Numbers displacements, std::span<const TypeRef> types) {
  for (const std::int64_t length : lengths)
    check_block_length(length);

  Contents contents{combiner, {}, {types.begin(), types.end()}};
  contents.arguments.emplace_back(ArgumentKind::count, std::ssize(displacements));
  contents.arguments.emplace_back(ArgumentKind::count, lengths);
  contents.arguments.emplace_back(displacement_kind, displacements);
  TypeBuilder builder(std::move(contents));

  PieceList blocks;
  for (std::size_t i = 0; i < displacements.size(); ++i) {
    const Datatype& type = *types[types.size() == 1 ? 0 : i];
    const Piece block = builder.repeat(Piece::of(type), lengths[lengths.size() == 1 ? 0 : i]);
    blocks.add(block.moved(distance_in_bytes(displacements[i], displacement_kind, type)));
  }
  if (combiner == Combiner::structure) blocks.shape = blocks.shape.padded();
  return builder.finish(builder.join(std::move(blocks)));
}

TypeRef make_indexed(Combiner combiner, Numbers lengths, ArgumentKind displacement_kind,
                     Numbers displacements, const Datatype& old) {
  const TypeRef type(old);
  return make_blocks(combiner, lengths, displacement_kind, displacements, {&type, 1});
}

}  // namespace

TypeRef type_dup(const Datatype& old) {
  TypeRef copy = TypeBuilder({Combiner::dup, {}, {TypeRef(old)}}).finish(Piece::of(old));
  if (old.is_committed()) copy->commit();
  return copy;
}

TypeRef type_resized(const Datatype& old, std::int64_t lower_bound, std::int64_t extent) {
  TypeBuilder builder({Combiner::resized,
                       {{ArgumentKind::address, lower_bound}, {ArgumentKind::address, extent}},
                       {TypeRef(old)}});
  return builder.finish(Piece::of(old).resized(lower_bound, extent));
}

TypeRef type_contiguous(std::int64_t count, const Datatype& old) {
  check_copies(count);
  TypeBuilder builder({Combiner::contiguous, {{ArgumentKind::count, count}}, {TypeRef(old)}});
  return builder.finish(builder.repeat(Piece::of(old), count));
}

TypeRef type_vector(std::int64_t count, std::int64_t length, std::int64_t stride,
                    const Datatype& old) {
  return make_vector(Combiner::vector, count, length, ArgumentKind::count, stride, old);
}

TypeRef type_hvector(std::int64_t count, std::int64_t length, std::int64_t stride,
                     const Datatype& old) {
  return make_vector(Combiner::hvector, count, length, ArgumentKind::address, stride, old);
}

TypeRef type_indexed(Numbers lengths, Numbers displacements, const Datatype& old) {
  return make_indexed(Combiner::indexed, lengths, ArgumentKind::count, displacements, old);
}

TypeRef type_hindexed(Numbers lengths, Numbers displacements, const Datatype& old) {
  return make_indexed(Combiner::hindexed, lengths, ArgumentKind::address, displacements, old);
}

TypeRef type_indexed_block(std::int64_t length, Numbers displacements, const Datatype& old) {
  return make_indexed(Combiner::indexed_block, {&length, 1}, ArgumentKind::count, displacements,
                      old);
}

TypeRef type_hindexed_block(std::int64_t length, Numbers displacements, const Datatype& old) {
  return make_indexed(Combiner::hindexed_block, {&length, 1}, ArgumentKind::address, displacements,
                      old);
}

TypeRef type_struct(Numbers lengths, Numbers displacements, std::span<const TypeRef> types) {
  return make_blocks(Combiner::structure, lengths, ArgumentKind::address, displacements, types);
}

}  // namespace tutti::mpi
