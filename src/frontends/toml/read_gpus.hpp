#pragma once

#include "frontends/toml/value.hpp"
#include "machine/gpus.hpp"

// The table [gpus]: see docs/gpus.md. Both throw InputError.
namespace tutti::machine::toml {

// The data file of the table's model, with what it takes from the one that it is `like`.
Value read_gpu_model(const Entry& table);

// None if the platform has no such table.
Gpus read_gpus(const Entry& platform, std::uint32_t nics = 1);

}  // namespace tutti::machine::toml
