#pragma once

#include "base/embedded_file.hpp"

namespace tutti::machine {

// The TOML files of this folder.
std::span<const EmbeddedFile> presets();

}  // namespace tutti::machine
