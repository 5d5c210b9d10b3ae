#include <cstdlib>

#include "base/input_error.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/compat/launchers.hpp"

namespace tutti::cli {

void apply_environment(scenario::Options& options) {
  // Scripts that work under a real launcher must go on working.
  options.type_mismatch = "warning";

  const char* const platform = std::getenv("TUTTI_PLATFORM");
  if (platform && options.platform.empty()) options.platform = platform;

  const char* const more = std::getenv("TUTTI_OPTIONS");
  if (!more) return;
  CLI::App parser;
  add_run_options(parser, options);
  parser.get_option("-n")->required(false);
  try {
    parser.parse(std::string(more));
  } catch (const CLI::ParseError& error) {
    throw InputError("TUTTI_OPTIONS: {}; see 'tutti run --help'", error.what());
  }
}

}  // namespace tutti::cli
