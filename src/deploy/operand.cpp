#include "deploy/operand.hpp"

namespace tutti::deploy {
namespace {

int for_each_part(const std::vector<Operand::Part>& parts, std::byte* packed, auto convert) {
  for (const Operand::Part& part : parts) {
    if (const int error = convert(part, packed); error != real.MPI_SUCCESS) return error;
    packed += part.count * part.type.size;
  }
  return real.MPI_SUCCESS;
}

}  // namespace

Operand::Operand(const Source& source, coll::Blocks& blocks, coll::Count unit_bytes,
                 bool must_be_copy)
    : address_(reinterpret_cast<std::uint64_t>(source.data.buffer)) {
  const std::int64_t bytes = blocks.count() * unit_bytes;
  if (bytes == 0) return;

  if (source.data.displacements.missing()) {
    const Datatype type = Datatype::of(source.data.type);
    if (!must_be_copy && type.is_plain()) return;
    parts_.push_back({const_cast<void*>(source.data.buffer), bytes / type.size, type});
  } else {
    std::vector<coll::Buffer> list;
    list.reserve(source.blocks);
    Datatype type;
    for (int block = 0; block < source.blocks; ++block) {
      const Source::Elements elements = source[block];
      const auto offset = reinterpret_cast<std::uint64_t>(elements.buffer) - address_;
      list.push_back({blocks[block].area, static_cast<coll::Count>(offset), blocks[block].count});
      if (list.back().empty()) continue;
      if (elements.type != type.handle) {
        type = Datatype::of(elements.type);
        must_be_copy = must_be_copy || !type.is_plain();
      }
      parts_.push_back({elements.buffer, elements.count, type});
    }
    if (!must_be_copy) {
      blocks = coll::Blocks(std::move(list));
      parts_.clear();
      return;
    }
  }
  packed_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  address_ = reinterpret_cast<std::uint64_t>(packed_.get());
}

int Operand::load(Handle self) const {
  return for_each_part(parts_, packed_.get(), [=](const Part& part, std::byte* packed) {
    return part.type.pack(part.buffer, part.count, packed, self);
  });
}

int Operand::store(Handle self) const {
  return for_each_part(parts_, packed_.get(), [=](const Part& part, std::byte* packed) {
    return part.type.unpack(packed, part.buffer, part.count, self);
  });
}

}  // namespace tutti::deploy
