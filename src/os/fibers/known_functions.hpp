#pragma once

#include <string_view>

namespace tutti::os {

// `list` holds words between blanks. One that ends with * stands for all names that start so.
bool is_listed(std::string_view list, std::string_view name);

// Whether ranks that share a process may use this function or variable of the C library.
bool is_known_c_function(std::string_view symbol);

}  // namespace tutti::os
