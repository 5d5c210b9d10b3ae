#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>

#include "api/mpi/attributes.hpp"
#include "api/mpi/communicator.hpp"

namespace tutti::abi {

enum class KeyvalUse : std::uint8_t { communicator, datatype, window };

// All handles are ints, so the callbacks of all three have the same types.
int create_keyval(KeyvalUse use, MPI_Copy_function* copy, MPI_Delete_function* erase, void* state);
const mpi::Keyval& to_keyval(int handle, KeyvalUse use);
void free_keyval(int& handle, KeyvalUse use);

// Also knows the predefined attributes.
std::optional<void*> comm_attribute(const mpi::Communicator& comm, int keyval);
mpi::Attributes& datatype_attributes(MPI_Datatype type);

// If a callback fails, the duplicate is freed.
void copy_comm_attributes(const mpi::Communicator& comm, MPI_Comm& duplicate);
void copy_datatype_attributes(MPI_Datatype type, MPI_Datatype& duplicate);

void delete_comm_attributes(mpi::Communicator& comm);
void delete_datatype_attributes(MPI_Datatype type);

// Of MPI_COMM_SELF, then of MPI_COMM_WORLD.
void delete_predefined_attributes();

inline bool copy_if_any(std::optional<void*> value, void*& place) {
  if (value) place = *value;
  return value.has_value();
}

}  // namespace tutti::abi
