#pragma once

#include <string>

namespace tutti::os {

// MPICH 4.3 and Intel MPI 2021.17 have a draft of MPI's standard ABI, with the library's final name
// but other constants. Throws InputError if this program or library was built for that. Gives a
// warning if that matters and nothing shows it; mostly empty.
std::string check_standard_abi(const std::string& path);

}  // namespace tutti::os
