#include "deploy/datatype.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "deploy/recent.hpp"

namespace tutti::deploy {
namespace {

// What fits an int with room to spare.
constexpr std::int64_t gibibyte = 1 << 30;

[[gnu::tls_model("initial-exec")]] thread_local Recent<Datatype> recent_predefined_types;

struct Envelope {
  int combiner = 0;
  bool has_large_counts = false;
};

// MPICH refuses the older function for a type that was made with large counts.
Envelope envelope_of(Handle type) {
  int combiner = 0;
  if (real.MPI_Type_get_envelope_c) {
    long integers = 0, addresses = 0, large = 0, types = 0;
    real.MPI_Type_get_envelope_c(type, &integers, &addresses, &large, &types, &combiner);
    return {combiner, large > 0};
  }
  int integers = 0, addresses = 0, types = 0;
  real.MPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  return {combiner};
}

bool makes_predefined(int combiner) {
  return combiner == real.MPI_COMBINER_NAMED || combiner == real.MPI_COMBINER_F90_REAL ||
         combiner == real.MPI_COMBINER_F90_COMPLEX || combiner == real.MPI_COMBINER_F90_INTEGER;
}

bool is_integer_type(Handle type) {
  const std::array integers{real.MPI_BYTE,          real.MPI_AINT,
                            real.MPI_OFFSET,        real.MPI_COUNT,
                            real.MPI_CHAR,          real.MPI_SIGNED_CHAR,
                            real.MPI_UNSIGNED_CHAR, real.MPI_SHORT,
                            real.MPI_INT,           real.MPI_UNSIGNED_SHORT,
                            real.MPI_UNSIGNED,      real.MPI_UNSIGNED_LONG,
                            real.MPI_LONG,          real.MPI_LONG_LONG,
                            real.MPI_INT8_T,        real.MPI_INT16_T,
                            real.MPI_INT32_T,       real.MPI_INT64_T,
                            real.MPI_UINT8_T,       real.MPI_UINT16_T,
                            real.MPI_UINT32_T,      real.MPI_UINT64_T,
                            real.MPI_INTEGER,       real.MPI_INTEGER1,
                            real.MPI_INTEGER2,      real.MPI_INTEGER4,
                            real.MPI_INTEGER8,      real.MPI_UNSIGNED_LONG_LONG};
  return std::ranges::count(integers, type) > 0;
}

// MPI_Pack counts bytes in an int, and some libraries refuse it MPI_BOTTOM. A message to oneself
// has neither fault, but is slower.
bool suits_mpi_pack(const void* elements, std::int64_t size) {
  return elements != nullptr && size <= gibibyte;
}

// Calls `convert(first, count)` for runs of elements whose bytes fit an int.
int for_each_run(std::int64_t count, std::int64_t size, auto convert) {
  if (size == 0) return real.MPI_SUCCESS;
  const std::int64_t longest = std::max<std::int64_t>(gibibyte / size, 1);
  for (std::int64_t first = 0; first < count; first += longest) {
    const int error = convert(first, static_cast<int>(std::min(longest, count - first)));
    if (error != real.MPI_SUCCESS) return error;
  }
  return real.MPI_SUCCESS;
}

}  // namespace

Datatype Datatype::of(Handle handle) {
  if (const Datatype* known = recent_predefined_types.find(handle)) return *known;
  Datatype type{handle, -1};
  if (handle == real.MPI_DATATYPE_NULL || handle == Handle()) return type;
  long lower_bound = 0;
  if (real.MPI_Type_get_extent(handle, &lower_bound, &type.extent) != real.MPI_SUCCESS) return type;
  real.MPI_Type_size_x(handle, &type.size);
  type.is_predefined = makes_predefined(envelope_of(handle).combiner);
  if (type.is_predefined) {
    type.is_integer = is_integer_type(handle);
    recent_predefined_types.keep(handle, type);
  }
  return type;
}

// A type without gaps may still have its parts out of order, so only repetitions count.
bool Datatype::is_plain() const {
  if (size != extent) return false;
  if (is_predefined) return true;
  const auto [combiner, has_large_counts] = envelope_of(handle);
  if (combiner != real.MPI_COMBINER_CONTIGUOUS && combiner != real.MPI_COMBINER_DUP) return false;

  int count = 0;
  long address = 0;
  long large_count = 0;
  Handle inner;
  if (has_large_counts)
    real.MPI_Type_get_contents_c(handle, 1, 1, 1, 1, &count, &address, &large_count, &inner);
  else
    real.MPI_Type_get_contents(handle, 1, 1, 1, &count, &address, &inner);
  const Datatype element = of(inner);
  const bool is_repetition = element.is_plain();
  if (!element.is_predefined) real.MPI_Type_free(&inner);
  return is_repetition;
}

int Datatype::pack(const void* elements, std::int64_t count, std::byte* packed, Handle self) const {
  return for_each_run(count, size, [&](std::int64_t first, int length) {
    const void* const from = displaced(elements, first * extent);
    std::byte* const to = packed + first * size;
    const Bytes bytes(length * size);
    int position = 0;
    if (suits_mpi_pack(from, size))
      return real.MPI_Pack(from, length, handle, to, bytes.count, &position, self);
    return real.MPI_Sendrecv(from, length, handle, 0, 0, to, bytes.count, bytes.type, 0, 0, self,
                             real.MPI_STATUS_IGNORE);
  });
}

int Datatype::unpack(const std::byte* packed, void* elements, std::int64_t count,
                     Handle self) const {
  return for_each_run(count, size, [&](std::int64_t first, int length) {
    const std::byte* const from = packed + first * size;
    void* const to = displaced(elements, first * extent);
    const Bytes bytes(length * size);
    int position = 0;
    if (suits_mpi_pack(to, size))
      return real.MPI_Unpack(from, bytes.count, &position, to, length, handle, self);
    return real.MPI_Sendrecv(from, bytes.count, bytes.type, 0, 0, to, length, handle, 0, 0, self,
                             real.MPI_STATUS_IGNORE);
  });
}

Bytes::Bytes(std::uint64_t bytes) : count(static_cast<int>(bytes)) {
  if (bytes <= INT_MAX) return;
  Handle chunk;
  real.MPI_Type_contiguous(gibibyte, real.MPI_BYTE, &chunk);
  std::array<Handle, 2> room;
  const pmpi::Handles parts = pmpi::Handles::in(room.data());
  parts.set(0, chunk);
  parts.set(1, real.MPI_BYTE);
  const int lengths[] = {static_cast<int>(bytes / gibibyte), static_cast<int>(bytes % gibibyte)};
  const long offsets[] = {0, lengths[0] * gibibyte};
  real.MPI_Type_create_struct(2, lengths, offsets, parts, &type);
  real.MPI_Type_commit(&type);
  real.MPI_Type_free(&chunk);
  count = 1;
}

Bytes::~Bytes() {
  if (type != real.MPI_BYTE) real.MPI_Type_free(&type);
}

}  // namespace tutti::deploy
