#include "api/abi/datatypes/decoding.hpp"

#include <algorithm>

#include "api/abi/handles.hpp"
#include "api/mpi/datatype/constructors.hpp"
#include "api/mpi/datatype/fortran_types.hpp"

namespace tutti::abi {
namespace {

int as_given(mpi::ArgumentKind kind, std::int64_t value) {
  if (kind == mpi::ArgumentKind::order) return value_of(static_cast<mpi::Order>(value));
  if (kind == mpi::ArgumentKind::distribution)
    return value_of(static_cast<mpi::Distribution>(value));
  if (value == mpi::default_distribution_argument) return MPI_DISTRIBUTE_DFLT_DARG;
  return static_cast<int>(value);
}

void check_room_for_contents(std::size_t room, std::size_t needed, const char* what) {
  if (room < needed)
    mpi::fail(mpi::ErrorClass::arg, "max_{} is {}: it must be at least {}", what, room, needed);
}

}  // namespace

DecodedType::DecodedType(const mpi::Datatype& type, bool large) {
  const mpi::DerivedType* derived = mpi::as_derived(type);
  if (!derived) return;
  if (derived->has_large_counts() && !large)
    mpi::fail(mpi::ErrorClass::type,
              "datatype was made with large counts: use the _c form of this function");

  const mpi::Contents& contents = derived->contents();
  combiner = value_of(contents.combiner);
  if (!mpi::is_f90(contents.combiner)) types = contents.types;
  for (const auto& [kind, values] : contents.arguments) {
    const bool is_address = kind == mpi::ArgumentKind::address;
    if (derived->has_large_counts() && (is_address || kind == mpi::ArgumentKind::count)) {
      large_counts.insert(large_counts.end(), values.begin(), values.end());
    } else if (is_address) {
      addresses.insert(addresses.end(), values.begin(), values.end());
    } else {
      for (const std::int64_t value : values)
        integers.push_back(as_given(kind, value));
    }
  }
}

void DecodedType::copy_to(std::span<int> to_integers, std::span<MPI_Aint> to_addresses,
                          std::span<MPI_Count> to_large_counts,
                          std::span<MPI_Datatype> to_types) const {
  if (combiner == MPI_COMBINER_NAMED)
    mpi::fail(mpi::ErrorClass::type, "datatype is predefined: only a derived type has contents");
  check_room_for_contents(to_integers.size(), integers.size(), "integers");
  check_room_for_contents(to_addresses.size(), addresses.size(), "addresses");
  check_room_for_contents(to_large_counts.size(), large_counts.size(), "large_counts");
  check_room_for_contents(to_types.size(), types.size(), "datatypes");

  std::ranges::copy(integers, to_integers.begin());
  std::ranges::copy(addresses, to_addresses.begin());
  std::ranges::copy(large_counts, to_large_counts.begin());
  std::ranges::transform(types, to_types.begin(),
                         [](const mpi::TypeRef& type) { return new_handle(type); });
}

}  // namespace tutti::abi
