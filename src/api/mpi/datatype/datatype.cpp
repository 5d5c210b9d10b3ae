#include "api/mpi/datatype/datatype.hpp"

#include <algorithm>
#include <utility>

#include "api/mpi/datatype/signature.hpp"

namespace tutti::mpi {
namespace {

constexpr Pattern short_int_parts[] = {{0, sizeof(short)}, {sizeof(int), sizeof(int)}};

Shape number_shape(Number number, std::int64_t external_bytes) {
  const std::int64_t size = size_of(number);
  return {.size = size,
          .lower = {0, Shape::Origin::data},
          .upper = {size, Shape::Origin::data},
          .true_upper = size,
          .elements = 1,
          .external_size = external_bytes,
          .alignment = size};
}

Shape predefined_shape(const PredefinedFacts& type) {
  constexpr Shape::Bound marker{0, Shape::Origin::marker};
  constexpr Shape::Bound entry{0, Shape::Origin::data};
  if (type.id == Predefined::lb) return {.lower = marker, .upper = entry};
  if (type.id == Predefined::ub) return {.lower = entry, .upper = marker};

  Shape shape = number_shape(type.number, type.external_bytes);
  if (type.group == TypeGroup::complex) {
    shape = shape.repeated(2, shape.size);
    shape.elements = 1;
  }
  if (type.group == TypeGroup::pair) {
    const Shape index = number_shape(type.index, size_of(type.index));
    shape = shape.joined(index.moved(std::max(shape.size, index.alignment))).padded();
  }
  return shape;
}

template <std::size_t... id>
std::array<Datatype, sizeof...(id)> all_predefined(std::index_sequence<id...>) {
  return {Datatype(static_cast<Predefined>(id))...};
}

}  // namespace

const std::array<Datatype, predefined_count> Datatype::predefined_ =
    all_predefined(std::make_index_sequence<predefined_count>());

Datatype::Datatype(Predefined id)
    : id_(id),
      committed_(true),
      signature_(signature_of_predefined(id)),
      shape_(predefined_shape(facts(id))) {
  retain();
  pattern_.bytes = size();
  if (id == Predefined::short_int) {
    pattern_.parts = short_int_parts;
    pattern_.part_count = std::size(short_int_parts);
  }
}

std::string_view Datatype::name() const {
  return facts(*id_).name;
}

kernel::Packing Datatype::packing(std::int64_t bytes) const {
  if (bytes == 0 || size() == 0) return {};
  return packing_of(pattern((bytes - 1) / size() + 1), bytes);
}

void Datatype::pack(const void* buffer, std::int64_t count, std::byte* to) const {
  const Pattern all = pattern(count);
  gather(all, buffer, to, all.total_bytes());
}

void Datatype::unpack(const std::byte* from, std::int64_t bytes, void* buffer,
                      std::int64_t count) const {
  const Pattern all = pattern(count);
  scatter(all, buffer, from, std::min(bytes, all.total_bytes()));
}

}  // namespace tutti::mpi
