#pragma once

#include <span>

#include "frontends/toml/machine_file.hpp"
#include "machine/setting.hpp"
#include "model/native.hpp"

namespace tutti::loader {

// Starts from the defaults, and applies the figures of the `library` that the settings name, then
// those of the file's technology, and then the settings. Throws InputError.
model::NativeModel read_native_model(std::span<const machine::Setting> settings,
                                     const machine::MachineFile* file = nullptr);

}  // namespace tutti::loader
