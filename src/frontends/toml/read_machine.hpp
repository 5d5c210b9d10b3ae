#pragma once

#include <memory>
#include <string>

#include "frontends/toml/machine_file.hpp"
#include "frontends/toml/value.hpp"

namespace tutti::machine::toml {

inline constexpr std::string_view format_version = "1";

// Checks the version and the outermost keys. Throws InputError.
void check_format(const Value& root);

// `name` serves if the file has none. Throws InputError.
std::unique_ptr<Machine> read_machine(const Value& root, const std::string& name, Demand demand,
                                      const BuildOptions& options);

}  // namespace tutti::machine::toml
