#pragma once

// From handles to objects and back. A function that takes a parameter's name fails for a bad
// handle.

#include <mpi.h>

#include <array>

#include "api/abi/call.hpp"
#include "api/abi/meanings.hpp"
#include "api/mpi/datatype/datatype.hpp"
#include "api/mpi/info.hpp"
#include "api/mpi/request.hpp"

namespace tutti::abi {

mpi::Communicator* find_comm(MPI_Comm handle);
mpi::Communicator& to_other_comm(MPI_Comm handle, const char* name);

inline mpi::Communicator& to_comm(MPI_Comm handle, const char* name) {
  return handle == MPI_COMM_WORLD ? current_process->world() : to_other_comm(handle, name);
}

MPI_Comm handle_of(const mpi::Communicator& comm);
void check_comm_can_be_freed(MPI_Comm handle);
void free_comm(MPI_Comm& handle);

const mpi::Group& to_group(MPI_Group handle, const char* name);
void free_group(MPI_Group& handle);

const mpi::Datatype& to_datatype(MPI_Datatype handle, const char* name);
[[noreturn]] void refuse_uncommitted(MPI_Datatype handle, const char* name);
const mpi::Datatype* find_other_datatype(MPI_Datatype handle);
bool is_last_use(MPI_Datatype handle);  // so that freeing it ends the type
void free_datatype(MPI_Datatype& handle);

// The low bits of a handle tell the basic types apart.
inline constexpr auto datatypes_by_low_bits = [] {
  std::array<Meaning<mpi::Predefined>, 128> table{};
  table.fill({MPI_BYTE, mpi::Predefined::byte});
  for (const auto& each : meanings<mpi::Predefined>) {
    if (each.value > 0) table[each.value % table.size()] = each;
  }
  return table;
}();

// Null if the handle is not a datatype's.
inline const mpi::Datatype* find_datatype(MPI_Datatype handle) {
  const auto& guess = datatypes_by_low_bits[handle % datatypes_by_low_bits.size()];
  return guess.value == handle ? &mpi::Datatype::of(guess.meaning) : find_other_datatype(handle);
}

inline const mpi::Datatype& to_committed_datatype(MPI_Datatype handle, const char* name) {
  const mpi::Datatype* type = find_datatype(handle);
  if (!type || !type->is_committed()) refuse_uncommitted(handle, name);
  return *type;
}

// Programs that were written for MPICH give no datatype when there are no elements.
inline const mpi::Datatype& to_element_type(MPI_Datatype handle, const char* name,
                                            std::int64_t count) {
  return to_committed_datatype(handle == MPI_DATATYPE_NULL && count == 0 ? MPI_BYTE : handle, name);
}

const mpi::Op& to_op(MPI_Op handle, const char* name);
void free_op(MPI_Op& handle);

mpi::Info& to_info(MPI_Info handle, const char* name);
const mpi::Info& to_hints(MPI_Info handle, const char* name);  // MPI_INFO_NULL gives none
void free_info(MPI_Info& handle);

// A null Ref, an empty group and a predefined datatype give their predefined handles.
MPI_Comm new_handle(mpi::Ref<mpi::Communicator> comm);
MPI_Group new_handle(mpi::Ref<const mpi::Group> group);
MPI_Datatype new_handle(mpi::TypeRef type);
MPI_Op new_handle(mpi::Ref<const mpi::Op> op);
MPI_Info new_handle(const mpi::Info& info);
MPI_Request new_handle(mpi::Ref<mpi::Request> request);

// Where a program wants the handle of a new object.
class NewHandle {
 public:
  explicit NewHandle(int& place) : place_(place) {}

  template <class Object>
  NewHandle& operator=(Object&& object) {
    place_ = new_handle(std::forward<Object>(object));
    return *this;
  }

 private:
  int& place_;
};

}  // namespace tutti::abi
