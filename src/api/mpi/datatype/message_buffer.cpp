#include "api/mpi/datatype/message_buffer.hpp"

namespace tutti::mpi {

SendBuffer SendBuffer::copy_of(const void* buffer, std::int64_t count, const Datatype& type) {
  SendBuffer copy;
  copy.region_.bytes = type.bytes(count);
  copy.stage(buffer, count, type);
  return copy;
}

ReceiveBuffer ReceiveBuffer::staged(void* buffer, std::int64_t count, const Datatype& type) {
  ReceiveBuffer room;
  room.region_.bytes = type.bytes(count);
  room.stage(buffer, count, type);
  return room;
}

void SendBuffer::stage(const void* buffer, std::int64_t count, const Datatype& type) {
  packed_ = std::make_unique_for_overwrite<std::byte[]>(region_.bytes);
  type.pack(buffer, count, packed_.get());
  region_.address = reinterpret_cast<kernel::Address>(packed_.get());
}

void ReceiveBuffer::stage(void* buffer, std::int64_t count, const Datatype& type) {
  staging_ = std::make_unique<Staging>(Staging{
      buffer, count, TypeRef(type), std::make_unique_for_overwrite<std::byte[]>(region_.bytes)});
  region_.address = reinterpret_cast<kernel::Address>(staging_->packed.get());
}

void ReceiveBuffer::unpack(std::uint64_t bytes) const {
  staging_->type->unpack(staging_->packed.get(), static_cast<std::int64_t>(bytes), staging_->buffer,
                         staging_->count);
}

}  // namespace tutti::mpi
