#pragma once

// What MPI 5 lets a program ask about the ABI, and binary values in info objects.

#include <cstddef>
#include <span>
#include <string>

#include "api/mpi/info.hpp"

namespace tutti::abi {

mpi::Info describe_abi();

// Fortran's types are fixed, as gfortran has them.
mpi::Info describe_fortran();
void give_booleans(int size, void* true_value, void* false_value);

std::string in_hexadecimal(std::span<const unsigned char> bytes);

}  // namespace tutti::abi
