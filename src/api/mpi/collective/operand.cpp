#include "api/mpi/collective/operand.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "api/mpi/communicator.hpp"
#include "api/mpi/datatype/signature.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/packing_time.hpp"

namespace tutti::mpi {
namespace {

const char* side_of(coll::Area area) {
  return area == coll::Area::input ? "send" : "receive";
}

void check_elements(const Elements& elements, coll::Area area) {
  const char* side = side_of(area);
  if (elements.count < 0)
    fail(ErrorClass::count, "a {} count is {}; it must be at least 0", side, elements.count);
  if (elements.type == nullptr) fail(ErrorClass::type, "the {} datatype is null or freed", side);
  if (!elements.type->is_committed())
    fail(ErrorClass::type, "the {} datatype is not committed; call MPI_Type_commit", side);
}

// A null buffer is MPI_BOTTOM, which needs a type of absolute addresses.
void check_buffer(const void* buffer, const Elements& elements, coll::Area area) {
  if (buffer == in_place)
    fail(ErrorClass::buffer, "MPI_IN_PLACE cannot be the {} buffer here", side_of(area));
  const bool has_data = elements.count > 0 && elements.type->size() > 0;
  if (buffer == nullptr && has_data && elements.type->true_lower_bound() == 0)
    fail(ErrorClass::buffer, "the {} buffer is null, for {} elements", side_of(area),
         elements.count);
}

void check_array(Integers array, int length, coll::Area area) {
  if (length > 0 && array.missing())
    fail(ErrorClass::arg, "an array of {} counts or displacements is null", side_of(area));
}

}  // namespace

Elements Spread::operator[](int index) const {
  const Datatype* own_type = type_of ? type_of(index) : type;
  // An empty block needs no datatype.
  if (type_of && counts[index] == 0) own_type = &Datatype::of(Predefined::byte);
  const std::int64_t unit = type_of || type == nullptr ? 1 : type->extent();
  const auto address = reinterpret_cast<kernel::Address>(buffer) + displacements[index] * unit;
  return {reinterpret_cast<const void*>(address), counts[index], own_type};
}

Operand::Operand(const Elements& block, int blocks, Form form) {
  check_elements(block, form.area);
  const Elements whole{block.buffer, checked_product(block.count, blocks), block.type};
  const coll::Buffer buffer = adopt(whole, form);
  if (blocks == 0) return;
  blocks_ = buffer.split(blocks);
  load_of_block_ = {static_cast<std::uint64_t>(block.count * block.type->size()),
                    signature_of(*block.type, block.count)};
}

Operand::Operand(const void* buffer, Integers counts, const Datatype* type, int blocks, Form form) {
  check_array(counts, blocks, form.area);
  std::vector<coll::Buffer> list;
  list.reserve(blocks);
  std::int64_t total = 0;
  for (int block = 0; block < blocks; ++block) {
    check_elements({buffer, counts[block], type}, form.area);
    list.push_back({form.area, total, counts[block]});
    total += counts[block];
  }
  adopt({buffer, total, type}, form);
  blocks_ = coll::Blocks(std::move(list));
}

Operand::Operand(const Spread& spread, int blocks, Form form)
    : address_(reinterpret_cast<kernel::Address>(spread.buffer)),
      type_(spread.type),
      is_copy_on_purpose_(form.copied) {
  check_array(spread.counts, blocks, form.area);
  check_array(spread.displacements, blocks, form.area);
  std::vector<coll::Buffer> list;
  list.reserve(blocks);
  bool copied = form.copied;
  if (spread.type_of) types_.reserve(blocks);
  for (int index = 0; index < blocks; ++index) {
    const Elements block = spread[index];
    check_elements(block, form.area);
    check_buffer(spread.buffer == in_place ? in_place : block.buffer, block, form.area);
    const std::optional<std::int64_t> offset = block.type->offset_if_in_one_piece(block.count);
    const kernel::Address start =
        reinterpret_cast<kernel::Address>(block.buffer) + offset.value_or(0);
    list.push_back(
        {form.area, static_cast<coll::Count>(start - address_), block.type->bytes(block.count)});
    copied = copied || !offset;
    if (spread.type_of) types_.push_back(block.type);
  }

  if (copied) {
    coll::Count packed = 0;
    for (int index = 0; index < blocks; ++index) {
      const Elements block = spread[index];
      parts_.push_back({const_cast<void*>(block.buffer), block.count, TypeRef(*block.type)});
      list[index].offset = std::exchange(packed, packed + list[index].count);
    }
    stage();
  }
  blocks_ = coll::Blocks(std::move(list));
}

coll::Buffer Operand::adopt(const Elements& whole, Form form) {
  check_buffer(whole.buffer, whole, form.area);
  const Datatype& type = *whole.type;
  type_ = &type;
  is_copy_on_purpose_ = form.copied;
  const std::optional<std::int64_t> offset = type.offset_if_in_one_piece(whole.count);
  if (offset && !form.copied) {
    address_ = reinterpret_cast<kernel::Address>(whole.buffer) + *offset;
  } else {
    parts_.push_back({const_cast<void*>(whole.buffer), whole.count, TypeRef(type)});
    stage();
  }
  return {form.area, 0, form.in_elements ? whole.count : type.bytes(whole.count)};
}

void Operand::stage() {
  std::int64_t bytes = 0;
  for (const Part& part : parts_)
    bytes += part.type->bytes(part.count);
  packed_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  address_ = reinterpret_cast<kernel::Address>(packed_.get());
}

bool Operand::coincides_with(const Operand& other) const {
  const auto is_own_memory = [](const Operand& operand) {
    return !operand.packed_ && !operand.blocks_.listed() && operand.blocks_.count() > 0;
  };
  return is_own_memory(*this) && is_own_memory(other) && address_ == other.address_;
}

Interval Operand::place_of(coll::Buffer buffer, std::int64_t unit_bytes) const {
  const kernel::Address begin = address_ + buffer.offset * unit_bytes;
  return {begin, begin + buffer.count * unit_bytes};
}

bool Operand::plainly_overlaps(const Operand& other, std::int64_t unit_bytes) const {
  if (packed_ || other.packed_) return false;
  if (other.blocks_.listed()) return !blocks_.listed() && other.plainly_overlaps(*this, unit_bytes);
  const Interval theirs = other.place_of(other.blocks_.whole(), unit_bytes);
  const auto overlaps = [&](coll::Buffer buffer) {
    const Interval ours = place_of(buffer, unit_bytes);
    return std::max(ours.begin, theirs.begin) < std::min(ours.end, theirs.end);
  };
  if (!blocks_.listed()) return overlaps(blocks_.whole());
  for (int block = 0; block < blocks_.size(); ++block) {
    if (overlaps(blocks_[block])) return true;
  }
  return false;
}

Footprint Operand::footprint(std::int64_t unit_bytes, std::span<const int> peers) const {
  std::vector<Interval> intervals;
  const bool has_part_for_each = std::ssize(parts_) == blocks_.size();
  for (int block = 0; block < blocks_.size(); ++block) {
    if (std::ssize(peers) == blocks_.size() && peers[block] == proc_null) continue;
    const Interval place = place_of(blocks_[block], unit_bytes);
    if (place.size() == 0) continue;
    if (!packed_) {
      intervals.push_back(place);
      continue;
    }
    const Part& part = parts_[has_part_for_each ? block : 0];
    const auto elements_in = [&](std::uint64_t bytes) {
      return static_cast<std::int64_t>(bytes) / part.type->size();
    };
    const std::int64_t first = has_part_for_each ? 0 : elements_in(place.begin - address_);
    append_intervals(intervals,
                     reinterpret_cast<kernel::Address>(part.buffer) + first * part.type->extent(),
                     part.type->pattern(elements_in(place.size())));
  }
  return Footprint(std::move(intervals));
}

void Operand::use_copy(std::int64_t unit_bytes) {
  if (packed_) return;
  const auto add_part = [&](coll::Buffer buffer) {
    parts_.push_back({reinterpret_cast<void*>(place_of(buffer, unit_bytes).begin),
                      buffer.count * unit_bytes, TypeRef(Datatype::of(Predefined::byte))});
  };
  if (blocks_.listed()) {
    std::vector<coll::Buffer> list;
    coll::Count packed = 0;
    for (int block = 0; block < blocks_.size(); ++block) {
      const coll::Buffer own = blocks_[block];
      add_part(own);
      list.push_back({own.area, std::exchange(packed, packed + own.count), own.count});
    }
    blocks_ = coll::Blocks(std::move(list));
  } else {
    add_part(blocks_.whole());
  }
  stage();
}

void Operand::load(Process& process) const {
  std::byte* packed = packed_.get();
  for (const Part& part : parts_) {
    charge_packing(process, *part.type, part.type->bytes(part.count));
    part.type->pack(part.buffer, part.count, packed);
    packed += part.type->bytes(part.count);
  }
}

void Operand::store(Process& process) const {
  const std::byte* packed = packed_.get();
  for (const Part& part : parts_) {
    const std::int64_t bytes = part.type->bytes(part.count);
    charge_packing(process, *part.type, bytes);
    part.type->unpack(packed, bytes, part.buffer, part.count);
    packed += bytes;
  }
}

}  // namespace tutti::mpi
