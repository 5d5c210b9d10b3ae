#include "frontends/record/datatypes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

namespace tutti::record {
namespace {

// Never destroyed, since an exit handler may call MPI.
auto& known_types = *new std::unordered_map<std::uintptr_t, Datatype>;

struct Envelope {
  int integers = 0;
  int addresses = 0;
  int types = 0;
  int combiner = 0;
  bool has_large_counts = false;
};

// MPI 3's function fails for a type that was made with large counts.
Envelope envelope_of(Handle type) {
  Envelope envelope;
  if (real.MPI_Type_get_envelope_c) {
    long ignored = 0;
    long large_counts = 0;
    real.MPI_Type_get_envelope_c(type, &ignored, &ignored, &large_counts, &ignored,
                                 &envelope.combiner);
    envelope.has_large_counts = large_counts > 0;
    if (envelope.has_large_counts) return envelope;
  }
  real.MPI_Type_get_envelope(type, &envelope.integers, &envelope.addresses, &envelope.types,
                             &envelope.combiner);
  return envelope;
}

Datatype describe(Handle type);

std::int64_t runs_in(std::int64_t count, const Datatype& type) {
  return type.is_dense ? std::min<std::int64_t>(count, 1) : count * type.runs;
}

// Its arguments are the dimensions, the sizes, the sizes of the part, its starts and the order.
std::int64_t runs_of_subarray(const std::vector<int>& integers, const Datatype& element) {
  const int dimensions = integers[0];
  const bool is_c = integers.back() == real.MPI_ORDER_C;
  bool is_dense = element.is_dense;
  std::int64_t runs = element.runs;
  for (int step = 0; step < dimensions; ++step) {
    const int dimension = is_c ? dimensions - 1 - step : step;
    const int taken = integers[1 + dimensions + dimension];
    if (!is_dense) runs *= taken;
    is_dense = is_dense && taken == integers[1 + dimension];
  }
  return runs;
}

// Of a type with holes. Blocks that happen to adjoin count as two runs.
std::int64_t runs_of(Handle type, const Envelope& envelope, std::int64_t size) {
  const std::int64_t one_for_each_double = std::max<std::int64_t>(size / 8, 1);
  if (envelope.has_large_counts || envelope.types == 0) return one_for_each_double;
  std::vector<int> integers(envelope.integers);
  std::vector<long> addresses(envelope.addresses);
  std::vector<Handle> room(envelope.types);
  const Handles handles = Handles::in(room.data());
  real.MPI_Type_get_contents(type, envelope.integers, envelope.addresses, envelope.types,
                             integers.data(), addresses.data(), handles);
  std::vector<Datatype> parts;
  for (int index = 0; index < envelope.types; ++index) {
    Handle part = handles[index];
    if (!parts.emplace_back(describe(part)).is_builtin) real.MPI_Type_free(&part);
  }

  const auto is = [&](auto... combiners) { return ((envelope.combiner == combiners) || ...); };
  if (is(real.MPI_COMBINER_DUP, real.MPI_COMBINER_RESIZED)) return parts[0].runs;
  if (is(real.MPI_COMBINER_CONTIGUOUS)) return runs_in(integers[0], parts[0]);
  if (is(real.MPI_COMBINER_SUBARRAY)) return runs_of_subarray(integers, parts[0]);
  if (is(real.MPI_COMBINER_VECTOR, real.MPI_COMBINER_HVECTOR, real.MPI_COMBINER_INDEXED_BLOCK,
         real.MPI_COMBINER_HINDEXED_BLOCK))
    return integers[0] * runs_in(integers[1], parts[0]);
  if (!is(real.MPI_COMBINER_INDEXED, real.MPI_COMBINER_HINDEXED, real.MPI_COMBINER_STRUCT))
    return one_for_each_double;
  std::int64_t runs = 0;
  for (int block = 0; block < integers[0]; ++block)
    runs += runs_in(integers[1 + block], parts[block % parts.size()]);
  return runs;
}

// Only a type's name tells that.
bool is_integer(Handle type) {
  std::array<char, 256> letters{};
  int length = 0;
  real.MPI_Type_get_name(type, letters.data(), &length);
  const std::string_view name = letters.data();
  return std::ranges::none_of(std::array{"FLOAT", "DOUBLE", "REAL", "COMPLEX"},
                              [&](const char* word) { return name.find(word) != name.npos; });
}

Datatype describe(Handle type) {
  Datatype result;
  long start = 0;
  long extent = 0;
  long true_extent = 0;
  if (type == real.MPI_DATATYPE_NULL || type == Handle() ||
      real.MPI_Type_size_x(type, &result.size) != real.MPI_SUCCESS)
    return {};
  real.MPI_Type_get_extent_x(type, &start, &extent);
  real.MPI_Type_get_true_extent_x(type, &start, &true_extent);
  const Envelope envelope = envelope_of(type);
  result.is_builtin = envelope.combiner == real.MPI_COMBINER_NAMED ||
                      envelope.combiner == real.MPI_COMBINER_F90_REAL ||
                      envelope.combiner == real.MPI_COMBINER_F90_COMPLEX ||
                      envelope.combiner == real.MPI_COMBINER_F90_INTEGER;
  result.may_round = envelope.combiner != real.MPI_COMBINER_NAMED || !is_integer(type);
  if (result.size > 0 && true_extent != result.size)
    result.runs = runs_of(type, envelope, result.size);
  result.is_dense = result.size == 0 || (true_extent == result.size && extent == result.size);
  return result;
}

}  // namespace

kernel::Packing Datatype::packing(std::int64_t bytes) const {
  const std::int64_t all_runs = is_dense || bytes <= 0 ? 0 : (bytes + size - 1) / size * runs;
  if (all_runs <= 1) return {};
  return {static_cast<std::uint64_t>(bytes), static_cast<std::uint64_t>(all_runs)};
}

Datatype datatype_of(Handle type) {
  const auto [known, is_new] = known_types.try_emplace(type.bits());
  if (is_new) known->second = describe(type);
  return known->second;
}

void forget_type(Handles type) {
  if (!recorder || !type.data()) return;
  const auto lock = recorder->lock();
  known_types.erase(type[0].bits());
}

void add_packing(kernel::Packing packing) {
  if (packing.bytes > 0)
    recorder->add(fmt::format("pack bytes={} runs={}", packing.bytes, packing.runs));
}

}  // namespace tutti::record
