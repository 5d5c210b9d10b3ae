#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tutti::deploy {

// The symbols of MPI that the program and its loaded libraries name, in lower case and without
// their prefix and their binding's suffix: "ibcast". MPI's own libraries and Tutti's do not count.
std::vector<std::string> mpi_functions_named();

// Whether the name of a loaded file starts so.
bool is_loaded(std::string_view library);

}  // namespace tutti::deploy
