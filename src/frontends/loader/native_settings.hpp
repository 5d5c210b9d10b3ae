#pragma once

#include <span>

#include "model/native.hpp"
#include "platform/setting.hpp"

namespace tutti::loader {

// From the keys of [model]. Later settings win. Throws InputError.
model::NativeModel read_native_model(std::span<const platform::Setting> settings);

}  // namespace tutti::loader
