#include "api/mpi/datatype/packing.hpp"

#include <vector>

#include "api/mpi/datatype/external32.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

std::byte* claim_bytes(PackedBuffer& packed, std::int64_t bytes) {
  if (packed.position < 0 || packed.size < 0)
    fail(ErrorClass::arg, "the position is {} and the size {}; neither may be negative",
         packed.position, packed.size);
  if (bytes > packed.size - packed.position)
    fail(ErrorClass::truncate, "{} bytes from position {} on do not fit in a packed buffer of {}",
         bytes, packed.position, packed.size);
  if (bytes > 0 && packed.start == nullptr) fail(ErrorClass::buffer, "the packed buffer is null");
  std::byte* const at = displaced(packed.start, packed.position);
  packed.position += bytes;
  return at;
}

}  // namespace

std::int64_t packed_size(std::int64_t count, const Datatype& type, Representation representation) {
  if (representation == Representation::native) return type.bytes(count);
  return checked_product(count, type.shape().external_size);
}

std::int64_t pack(const void* buffer, std::int64_t count, const Datatype& type, PackedBuffer to,
                  Representation representation) {
  std::byte* const at = claim_bytes(to, packed_size(count, type, representation));
  if (representation == Representation::native) {
    type.pack(buffer, count, at);
  } else {
    std::vector<std::byte> native(type.bytes(count));
    type.pack(buffer, count, native.data());
    to_external32(native.data(), count, type, at);
  }
  return to.position;
}

std::int64_t unpack(PackedBuffer from, void* buffer, std::int64_t count, const Datatype& type,
                    Representation representation) {
  const std::byte* const at = claim_bytes(from, packed_size(count, type, representation));
  if (representation == Representation::native) {
    type.unpack(at, type.bytes(count), buffer, count);
  } else {
    std::vector<std::byte> native(type.bytes(count));
    from_external32(at, count, type, native.data());
    type.unpack(native.data(), type.bytes(count), buffer, count);
  }
  return from.position;
}

}  // namespace tutti::mpi
