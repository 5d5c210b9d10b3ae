#pragma once

#include <optional>
#include <string>

namespace tutti::os {

// Why the program's threads cannot be simulated, if so: "it uses ...". `runtime` is the path of
// Tutti's library for OpenMP. Throws InputError.
std::optional<std::string> obstacle_to_threads(const std::string& program,
                                               const std::string& runtime);

}  // namespace tutti::os
