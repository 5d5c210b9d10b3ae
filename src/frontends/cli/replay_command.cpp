#include <memory>

#include "frontends/cli/commands.hpp"
#include "tools/replay.hpp"

namespace tutti::cli {
namespace {

constexpr const char* replay_examples = R"(Examples:
  tutti run -n 64 --trace app.ti ./app
  tutti replay app.ti --platform torus.xml --algorithm allreduce=ring
  tutti replay model.0.et --platform h100)";

}  // namespace

void add_replay_command(CLI::App& tutti) {
  CLI::App& command =
      *tutti.add_subcommand("replay", "Replays a trace of Tutti's, SMPI's or Chakra's");
  const auto path = std::make_shared<std::string>();
  const auto options = std::make_shared<scenario::Options>();
  options->ranks = 0;
  command.add_option("file", *path, "A time-independent trace, or any file of a Chakra trace")
      ->type_name("FILE")
      ->required();
  add_run_options(command, *options);
  command.remove_option(command.get_option("--distributed"));
  command.get_option("-n")->required(false)->description("The number of ranks [the trace's]");
  command.footer(replay_examples);

  command.callback([path, options] {
    if (const int status = tools::replay(*path, *options)) throw CLI::RuntimeError(status);
  });
}

}  // namespace tutti::cli
