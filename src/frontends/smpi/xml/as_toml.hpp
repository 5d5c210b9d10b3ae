#pragma once

#include <functional>
#include <string>

#include "frontends/toml/value.hpp"

namespace tutti::machine {

// Changes the figures that a file gives a kind of link, in bytes per second and seconds.
using AdjustLink = std::function<void(double& bandwidth, double& latency)>;

// A whole TOML platform with the hosts and routes of an XML file, a TOML file or a preset. It has
// no [model], so that one can be appended. Throws InputError.
std::string as_toml(const std::string& skeleton, const AdjustLink& adjust = {});

// Likewise, but a preset or TOML file comes as it is, with its comments and its model.
std::string toml_source(const std::string& name);

namespace xml {
// The keys of a TOML platform that has the hosts and routes of an XML file. Throws InputError.
Value write_toml(const std::string& path);
}  // namespace xml

}  // namespace tutti::machine
