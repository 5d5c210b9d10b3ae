#include <memory>

#include "base/output.hpp"
#include "frontends/cli/commands.hpp"
#include "observe/traces/replayable/packed/print.hpp"

namespace tutti::cli {
namespace {

constexpr const char* trace_examples = R"(Examples:
  tutti trace app.ti --rank 0 | less
  tutti trace app.ti > app.txt && tutti replay app.txt)";

}  // namespace

void add_trace_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("trace", "Prints a trace of Tutti's as text");
  const auto path = std::make_shared<std::string>();
  const auto rank = std::make_shared<std::optional<int>>();
  command.add_option("file", *path, "What 'tutti run --trace FILE.ti' has written")
      ->type_name("FILE")
      ->required();
  command.add_option("--rank", *rank, "Only this rank's actions [all]")
      ->type_name("RANK")
      ->check(CLI::NonNegativeNumber.description(""));
  command.footer(trace_examples);
  command.callback([path, rank] { trace::print(*path, *rank, write_output); });
}

}  // namespace tutti::cli
