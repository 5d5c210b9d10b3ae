#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tutti::os {

// For a program with no obstacle to fibers: why its ranks might still need a process each, as a
// clause. It depends on whether its executable really makes a call, or for what, so the user may
// know better. `command` is the program's command line.
std::optional<std::string> doubt_about_fibers(const std::string& path,
                                              const std::vector<std::string>& command);

}  // namespace tutti::os
