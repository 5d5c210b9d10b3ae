#pragma once

#include <string>
#include <string_view>

#include "platform/topologies/common/entry.hpp"

namespace tutti::platform::toml {

// Throws InputError.
Value parse(std::string_view text, const std::string& file);

std::string to_text(const Value& root);

}  // namespace tutti::platform::toml
