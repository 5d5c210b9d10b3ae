#pragma once

#include <string_view>

namespace tutti::os {

// `list` holds words between blanks. One that ends with * stands for all names that start so.
bool is_listed(std::string_view list, std::string_view name);

}  // namespace tutti::os
