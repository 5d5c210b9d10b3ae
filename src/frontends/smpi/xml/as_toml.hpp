#pragma once

#include <string>

#include "frontends/toml/value.hpp"

namespace tutti::machine {

// A whole TOML platform with the hosts and routes of an XML file. A preset or TOML file comes as it
// is, with its comments and its model. Throws InputError.
std::string as_toml(const std::string& name);

namespace xml {
// The keys of a TOML platform that has the hosts and routes of an XML file. Throws InputError.
Value write_toml(const std::string& path);
}  // namespace xml

}  // namespace tutti::machine
