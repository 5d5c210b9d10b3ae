// The constructors for parts of arrays. Both wrap the old type in one dimension after another, from
// the fastest to the slowest, and resize it each time to that dimension's whole length.

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "api/mpi/datatype/constructors.hpp"
#include "api/mpi/datatype/type_builder.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

// select(dimension, inner) gives the wanted elements of one dimension.
template <typename Select>
Piece wrap_dimensions(Numbers sizes, Order order, const Datatype& old, Select select) {
  if (sizes.empty()) fail(ErrorClass::arg, "the array has no dimensions; it needs at least one");
  Piece piece = Piece::of(old);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::size_t dimension = order == Order::c ? sizes.size() - 1 - i : i;
    if (sizes[dimension] < 0)
      fail(ErrorClass::arg, "dimension {} has size {}; it must not be negative", dimension,
           sizes[dimension]);
    const std::int64_t extent = checked_product(sizes[dimension], piece.shape.extent());
    piece = select(dimension, piece).resized(0, extent);
  }
  return piece;
}

// One process's share of a dimension that is dealt out in turn, `block` elements at a time.
Piece cyclic_share(TypeBuilder& builder, const Piece& element, std::int64_t size,
                   std::int64_t block, std::int64_t processes, std::int64_t position) {
  const std::int64_t first = checked_product(position, block);
  if (first >= size) return {};
  const std::int64_t round = checked_product(processes, block);
  const std::int64_t rounds = (size - first) / round;
  const std::int64_t last = first + rounds * round;
  const std::int64_t extent = element.shape.extent();

  PieceList share;
  if (rounds > 0) {
    const Piece one = builder.repeat(element, block);
    share.add(builder.repeat(one, rounds, round * extent).moved(first * extent));
  }
  share.add(builder.repeat(element, std::min(block, size - last)).moved(last * extent));
  return builder.join(std::move(share));
}

// Every distribution is a cyclic one with some block length.
std::int64_t dealt_block(Distribution distribution, std::int64_t argument, std::int64_t size,
                         std::int64_t processes) {
  const std::int64_t whole = std::max<std::int64_t>(size, 1);
  if (distribution == Distribution::none) {
    if (processes != 1)
      fail(ErrorClass::arg, "a dimension with MPI_DISTRIBUTE_NONE has {} processes; it must have 1",
           processes);
    return whole;
  }
  const std::int64_t least = distribution == Distribution::block ? (whole - 1) / processes + 1 : 1;
  if (argument == default_distribution_argument) return least;
  if (argument < least)
    fail(ErrorClass::arg, "a distribution argument is {}; it must be at least {}", argument, least);
  return argument;
}

// Processes are numbered in row-major order, whatever the array's order.
std::vector<std::int64_t> position_in_grid(std::int64_t size, std::int64_t rank, Numbers grid) {
  if (rank < 0 || rank >= size)
    fail(ErrorClass::arg, "the rank is {}; it must be at least 0 and below {}", rank, size);
  std::vector<std::int64_t> position(grid.size());
  std::int64_t processes = 1;
  for (std::size_t i = grid.size(); i-- > 0;) {
    if (grid[i] < 1)
      fail(ErrorClass::arg, "dimension {} has {} processes; it needs at least 1", i, grid[i]);
    position[i] = rank / processes % grid[i];
    processes = checked_product(processes, grid[i]);
  }
  if (processes != size)
    fail(ErrorClass::arg, "the grid has {} processes, but the size is {}", processes, size);
  return position;
}

}  // namespace

TypeRef type_subarray(Numbers sizes, Numbers subsizes, Numbers starts, Order order,
                      const Datatype& old) {
  TypeBuilder builder({Combiner::subarray,
                       {{ArgumentKind::integer, std::ssize(sizes)},
                        {ArgumentKind::count, sizes},
                        {ArgumentKind::count, subsizes},
                        {ArgumentKind::count, starts},
                        {ArgumentKind::order, static_cast<std::int64_t>(order)}},
                       {TypeRef(old)}},
                      std::ssize(sizes));
  const auto select = [&](std::size_t i, const Piece& element) {
    if (subsizes[i] < 0 || starts[i] < 0 || starts[i] > sizes[i] - subsizes[i])
      fail(ErrorClass::arg, "{} elements from {} on do not fit in dimension {}, which has {}",
           subsizes[i], starts[i], i, sizes[i]);
    return builder.repeat(element, subsizes[i]).moved(starts[i] * element.shape.extent());
  };
  return builder.finish(wrap_dimensions(sizes, order, old, select));
}

TypeRef type_darray(std::int64_t size, std::int64_t rank, Numbers sizes,
                    std::span<const Distribution> distributions, Numbers arguments, Numbers grid,
                    Order order, const Datatype& old) {
  const std::vector<std::int64_t> position = position_in_grid(size, rank, grid);
  std::vector<std::int64_t> distribution_numbers;
  for (const Distribution distribution : distributions)
    distribution_numbers.push_back(static_cast<std::int64_t>(distribution));

  TypeBuilder builder({Combiner::darray,
                       {{ArgumentKind::integer, size},
                        {ArgumentKind::integer, rank},
                        {ArgumentKind::integer, std::ssize(sizes)},
                        {ArgumentKind::count, sizes},
                        {ArgumentKind::distribution, distribution_numbers},
                        {ArgumentKind::distribution_argument, arguments},
                        {ArgumentKind::integer, grid},
                        {ArgumentKind::order, static_cast<std::int64_t>(order)}},
                       {TypeRef(old)}},
                      std::ssize(sizes));
  const auto select = [&](std::size_t i, const Piece& element) {
    const std::int64_t block = dealt_block(distributions[i], arguments[i], sizes[i], grid[i]);
    return cyclic_share(builder, element, sizes[i], block, grid[i], position[i]);
  };
  return builder.finish(wrap_dimensions(sizes, order, old, select));
}

}  // namespace tutti::mpi
