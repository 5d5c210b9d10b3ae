#pragma once

#include <string_view>

#include "api/mpi/datatype/datatype.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {

// Ranks share the predefined types, but each may call them what it likes.
std::string_view name_in(const Process& process, const Datatype& type);
void rename_in(Process& process, const Datatype& type, std::string_view name);

}  // namespace tutti::mpi
