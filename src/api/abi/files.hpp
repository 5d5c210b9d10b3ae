#pragma once

// The handles of files, and the arguments that only their functions take.

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "api/mpi/file/file.hpp"

namespace tutti::abi {

// A handle is its Fortran integer, as a pointer.
inline MPI_File file_of_number(MPI_Fint number) {
  return reinterpret_cast<MPI_File>(static_cast<std::intptr_t>(number));
}

inline MPI_Fint number_of_file(MPI_File handle) {
  return static_cast<MPI_Fint>(reinterpret_cast<std::intptr_t>(handle));
}

mpi::File& to_file(MPI_File handle, const char* name);

// What holds the error handler of a file, or that of MPI_FILE_NULL. The second takes the result of
// `blamed`, and gives null if that was not for a file.
mpi::Communicator& to_file_holder(MPI_File handle, const char* name);
mpi::Communicator* find_file_holder(int blamed);

MPI_Errhandler create_file_error_handler(MPI_File_errhandler_function* function);

MPI_File open_file(mpi::Communicator& comm, std::string_view name, mpi::FileMode mode,
                   const mpi::Info& hints);
void close_file(MPI_File& handle);

mpi::FileMode to_file_mode(int amode);
mpi::Whence to_whence(int whence);

// Nothing for MPI_DISPLACEMENT_CURRENT.
std::optional<std::int64_t> to_view_start(MPI_Offset displacement, const char* name);

// Count is int or MPI_Count.
template <class Count>
using ConversionFunction = int(void*, MPI_Datatype, Count, void*, MPI_Offset, void*);

template <class Count>
void register_conversions(std::string_view name, ConversionFunction<Count>* read,
                          ConversionFunction<Count>* write, MPI_Datarep_extent_function* extent,
                          void* state);

}  // namespace tutti::abi
