#pragma once

#include <CLI/CLI.hpp>

namespace tutti::cli {

// What follows the options of a prefix command: a program and its arguments. Throws InputError.
std::vector<std::string> program_words(const CLI::App& command);

}  // namespace tutti::cli
