#pragma once

#include <string>
#include <vector>

namespace tutti::chakra {

// The files of all ranks, given any one of them or their common name. Throws InputError.
std::vector<std::string> files_of(const std::string& path);

}  // namespace tutti::chakra
