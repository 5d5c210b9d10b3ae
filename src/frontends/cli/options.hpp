#pragma once

#include <CLI/CLI.hpp>

#include "coll/registry/collectives.hpp"
#include "scenario/option_table.hpp"

namespace tutti::cli {

// Gives a command the options of these groups, as options.def declares them.
void add_options(CLI::App& command, scenario::Options& options, scenario::Groups groups);

// The same for one option.
CLI::Option* add_option(CLI::App& command, scenario::Options& options, std::string_view flag);

// All that `tutti run` has.
inline void add_run_options(CLI::App& command, scenario::Options& options) {
  using enum scenario::Group;
  add_options(command, options, {cluster, library, run});
}

// For the commands that have their own --plugin or --report.
void add_plugin_option(CLI::App& command, std::vector<std::string>& plugins);
CLI::Option* add_report_option(CLI::App& command, std::string& path, const std::string& content);

// The one that is named, or all for an empty name. Throws InputError.
std::vector<coll::Collective> collectives_named(const std::string& name);

// The parser would read 010 as octal.
std::string without_leading_zeros(const std::string& text);

// Like CLI::Range, but it refuses "nan" too.
CLI::Validator number_between(double least, double most);

}  // namespace tutti::cli
