#include "type_map.hpp"

#include <algorithm>
#include <iterator>

#include "api/mpi/datatype/constructors.hpp"

namespace tutti::mpi::oracle {

void TypeMap::add(const TypeMap& member, std::int64_t at, std::int64_t copies) {
  if (!member.has_bounds) return;
  for (; copies > 0; --copies, at += member.extent()) {
    for (const Entry& entry : member.entries)
      entries.push_back({entry.at + at, entry.size});
    lower = has_bounds ? std::min(lower, member.lower + at) : member.lower + at;
    upper = has_bounds ? std::max(upper, member.upper + at) : member.upper + at;
    has_bounds = true;
    only_set_bounds &= member.only_set_bounds;
  }
}

void TypeMap::set_bounds(std::int64_t lower_bound, std::int64_t new_extent) {
  lower = lower_bound;
  upper = lower_bound + new_extent;
  has_bounds = only_set_bounds = true;
}

std::vector<std::int64_t> TypeMap::offsets(std::int64_t count) const {
  std::vector<std::int64_t> all;
  for (std::int64_t element = 0; element < count; ++element) {
    for (const Entry& entry : entries) {
      for (std::int64_t byte = 0; byte < entry.size; ++byte)
        all.push_back(element * extent() + entry.at + byte);
    }
  }
  return all;
}

namespace {

using List = std::vector<std::int64_t>;

std::int64_t between(std::mt19937& random, std::int64_t least, std::int64_t most) {
  return least + static_cast<std::int64_t>(random() % (most - least + 1));
}

// Zero is rare, or most deep types would be empty.
std::int64_t small_count(std::mt19937& random) {
  return random() % 16 == 0 ? 0 : between(random, 1, 3);
}

Sample basic(std::mt19937& random) {
  struct Basic {
    Predefined id;
    std::vector<Entry> entries;
    std::int64_t extent;
  };
  static const Basic basics[] = {
      {Predefined::c_char, {{0, 1}}, 1},
      {Predefined::c_short, {{0, 2}}, 2},
      {Predefined::c_int, {{0, 4}}, 4},
      {Predefined::c_double, {{0, 8}}, 8},
      {Predefined::f_real16, {{0, 16}}, 16},
      {Predefined::short_int, {{0, 2}, {4, 4}}, 8},
      {Predefined::double_int, {{0, 8}, {8, 4}}, 16},
  };
  const Basic& chosen = basics[random() % std::size(basics)];
  const Datatype& type = Datatype::of(chosen.id);
  return {TypeRef(type), {chosen.entries, true, false, 0, chosen.extent}, std::string(type.name())};
}

Sample contiguous(std::mt19937& random, const Sample& old) {
  const std::int64_t count = small_count(random);
  Sample made{type_contiguous(count, *old.type), {}, "contiguous"};
  made.map.add(old.map, 0, count);
  return made;
}

Sample dup(std::mt19937& /*random*/, const Sample& old) {
  return {type_dup(*old.type), old.map, "dup"};
}

Sample resized(std::mt19937& random, const Sample& old) {
  const std::int64_t lower = between(random, -8, 8);
  const std::int64_t extent = random() % 2 ? old.type->size() : between(random, -20, 60);
  Sample made{type_resized(*old.type, lower, extent), old.map, "resized"};
  made.map.set_bounds(lower, extent);
  return made;
}

Sample strided(std::mt19937& random, const Sample& old) {
  const std::int64_t count = small_count(random);
  const std::int64_t length = small_count(random);
  const bool in_bytes = random() % 2;
  const std::int64_t stride = in_bytes ? between(random, -50, 50) : between(random, -4, 4);
  Sample made{(in_bytes ? type_hvector : type_vector)(count, length, stride, *old.type)};
  made.text = in_bytes ? "hvector" : "vector";
  for (std::int64_t i = 0; i < count; ++i)
    made.map.add(old.map, i * stride * (in_bytes ? 1 : old.map.extent()), length);
  return made;
}

Sample indexed(std::mt19937& random, const Sample& old) {
  const bool in_bytes = random() % 2;
  const bool one_length = random() % 2;
  const std::int64_t length = small_count(random);
  List lengths;
  List displacements;
  Sample made{{}, {}, "indexed"};
  for (std::int64_t i = between(random, 0, 5); i > 0; --i) {
    lengths.push_back(one_length ? length : small_count(random));
    displacements.push_back(between(random, -3, 6));
    made.map.add(old.map, displacements.back() * (in_bytes ? 1 : old.map.extent()), lengths.back());
  }
  if (one_length)
    made.type =
        (in_bytes ? type_hindexed_block : type_indexed_block)(length, displacements, *old.type);
  else
    made.type = (in_bytes ? type_hindexed : type_indexed)(lengths, displacements, *old.type);
  return made;
}

Sample structure(std::mt19937& random, const Sample& old) {
  List lengths;
  List displacements;
  std::vector<TypeRef> types;
  Sample made{{}, {}, "struct"};
  for (std::int64_t i = small_count(random); i > 0; --i) {
    const Sample member = random() % 2 ? old : random_type(random, 1);
    types.push_back(member.type);
    lengths.push_back(small_count(random));
    displacements.push_back(random() % 2 ? made.map.upper : between(random, -30, 60));
    made.map.add(member.map, displacements.back(), lengths.back());
  }
  made.type = type_struct(lengths, displacements, types);

  std::int64_t alignment = 1;
  for (const Entry& entry : made.map.entries)
    alignment = std::max(alignment, entry.size);
  while (!made.map.only_set_bounds && made.map.extent() > 0 && made.map.extent() % alignment != 0)
    ++made.map.upper;
  return made;
}

// Visits every element of a two-dimensional array, in memory's order, and keeps the wanted ones.
template <typename Wanted>
TypeMap array_part(const TypeMap& old, const List& sizes, Order order, Wanted wanted) {
  TypeMap map;
  for (std::int64_t i = 0; i < sizes[0] * sizes[1]; ++i) {
    const std::int64_t row = order == Order::c ? i / sizes[1] : i % sizes[0];
    const std::int64_t column = order == Order::c ? i % sizes[1] : i / sizes[0];
    if (wanted(0, row) && wanted(1, column)) map.add(old, i * old.extent());
  }
  map.set_bounds(0, sizes[0] * sizes[1] * old.extent());
  return map;
}

Sample subarray(std::mt19937& random, const Sample& old) {
  List sizes;
  List subsizes;
  List starts;
  for (int i = 0; i < 2; ++i) {
    subsizes.push_back(small_count(random));
    starts.push_back(between(random, 0, 2));
    sizes.push_back(starts[i] + subsizes[i] + between(random, 0, 1));
  }
  const auto order = static_cast<Order>(random() % 2);
  const auto inside = [&](int i, std::int64_t at) {
    return at >= starts[i] && at < starts[i] + subsizes[i];
  };
  return {type_subarray(sizes, subsizes, starts, order, *old.type),
          array_part(old.map, sizes, order, inside), "subarray"};
}

Sample darray(std::mt19937& random, const Sample& old) {
  List sizes;
  List grid;
  List blocks;
  List arguments;
  std::vector<Distribution> ways;
  for (int i = 0; i < 2; ++i) {
    ways.push_back(static_cast<Distribution>(random() % 3));
    sizes.push_back(between(random, 1, 7));
    grid.push_back(ways[i] == Distribution::none ? 1 : between(random, 1, 3));
    const std::int64_t extra = between(random, 0, 2);
    const std::int64_t even_share = (sizes[i] + grid[i] - 1) / grid[i];
    blocks.push_back((ways[i] == Distribution::cyclic ? 1 : even_share) + extra);
    arguments.push_back(extra == 0 ? default_distribution_argument : blocks[i]);
  }
  const std::int64_t rank = between(random, 0, grid[0] * grid[1] - 1);
  const List position = {rank / grid[1], rank % grid[1]};
  const auto order = static_cast<Order>(random() % 2);
  const auto mine = [&](int i, std::int64_t at) { return at / blocks[i] % grid[i] == position[i]; };
  return {type_darray(grid[0] * grid[1], rank, sizes, ways, arguments, grid, order, *old.type),
          array_part(old.map, sizes, order, mine), "darray"};
}

}  // namespace

Sample random_type(std::mt19937& random, int depth) {
  if (depth == 0) return basic(random);
  constexpr Sample (*makers[])(std::mt19937&, const Sample&) = {
      contiguous, dup, resized, strided, strided, indexed, structure, structure, subarray, darray};
  const Sample old = random_type(random, depth - 1);
  Sample made = makers[random() % std::size(makers)](random, old);
  made.text += " of " + old.text;
  return made;
}

}  // namespace tutti::mpi::oracle
