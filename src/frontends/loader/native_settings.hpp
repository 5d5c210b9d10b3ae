#pragma once

#include <span>

#include "machine/setting.hpp"
#include "model/native.hpp"

namespace tutti::loader {

// From the keys of [model]. Later settings win. Throws InputError.
model::NativeModel read_native_model(std::span<const machine::Setting> settings);

}  // namespace tutti::loader
