#pragma once

#include <string>

#include "frontends/cli/manual/outline.hpp"

namespace tutti::cli {

// One command, for a terminal.
std::string as_help(const Command& command);

// A command and all its subcommands.
std::string as_markdown(const Command& tutti);
std::string as_man_page(const Command& tutti);

}  // namespace tutti::cli
