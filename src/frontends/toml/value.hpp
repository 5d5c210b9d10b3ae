#pragma once

#include <string>
#include <string_view>

#include "machine/topologies/common/entry.hpp"

namespace tutti::machine::toml {

// Throws InputError.
Value parse(std::string_view text, const std::string& file);

std::string to_text(const Value& root);

}  // namespace tutti::machine::toml
