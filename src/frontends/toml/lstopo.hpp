#pragma once

#include <string>

#include "frontends/toml/value.hpp"

namespace tutti::machine {

// Replaces each key `lstopo` of [nodes] and its tables by the keys that the XML file gives and the
// table lacks. A path is relative to the platform's file, unless --set gave it. Returns whether
// there was such a key. Throws InputError.
bool expand_lstopo(Value& root, const std::string& platform);

}  // namespace tutti::machine
