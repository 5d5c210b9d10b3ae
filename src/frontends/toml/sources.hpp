#pragma once

#include <span>
#include <vector>

#include "base/embedded_file.hpp"
#include "frontends/toml/value.hpp"
#include "machine/setting.hpp"

// What a network technology, an MPI library and a model of GPU add to a data sheet. Each is a TOML
// file in the folder of that name, and lies under the platform: a key that the platform has wins.
namespace tutti::machine {

std::span<const EmbeddedFile> technologies();
std::span<const EmbeddedFile> libraries();
std::span<const EmbeddedFile> gpu_models();

// The file that the setting's value names. Throws InputError.
Value read_source(std::span<const EmbeddedFile> files, const Setting& name);

// The keys of a file's [model].
std::vector<Setting> model_of(const Value& file);

}  // namespace tutti::machine
