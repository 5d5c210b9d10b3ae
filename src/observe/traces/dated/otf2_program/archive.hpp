#pragma once

#include <string>

#include "observe/traces/dated/otf2_program/draft.hpp"

namespace tutti::observe::otf2 {

// Writes NAME.otf2, NAME.def and the folder NAME into `folder`. Throws std::runtime_error.
void write_archive(const Draft& draft, const std::string& folder, const std::string& name);

}  // namespace tutti::observe::otf2
