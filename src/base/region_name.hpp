#pragma once

#include <string_view>

namespace tutti {

// The name in a call of MPI_Pcontrol, or nothing. Its second argument is optional, so that may be
// any address.
std::string_view region_name(int level, const char* maybe_name);

}  // namespace tutti
