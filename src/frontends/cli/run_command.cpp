#include <memory>

#include "frontends/cli/commands.hpp"
#include "frontends/cli/launch.hpp"
#include "frontends/cli/program_words.hpp"
#include "frontends/cli/repeat.hpp"

namespace tutti::cli {
namespace {

constexpr const char* run_examples = R"(Examples:
  tutti run -n 64 ./app input.txt
  tutti run -n 4 python3 app.py
  tutti run -n 1 ./server : -n 3 ./client
  tutti run -n 512 --platform torus.xml --algorithm alltoall=mesh_3d --json result.json ./app)";

}  // namespace

void add_run_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("run", "Runs a program on a simulated cluster");
  const auto options = std::make_shared<scenario::Options>();
  add_run_options(command, *options);
  const CLI::Option* runs = command.add_option("--repeat")
                                ->description("Runs this often, with other seeds")
                                ->type_name("N")
                                ->excludes("--distributed")
                                ->check(CLI::Range(1, 10000));
  command.footer(run_examples);

  // The first word that is no option of ours starts the program's own command line.
  command.prefix_command();
  command.callback([&command, options, runs] {
    const std::vector<std::string> words = program_words(command);
    if (*runs) throw CLI::RuntimeError(repeat(runs->as<int>(), *options, words));
    launch(*options, words);
  });
}

}  // namespace tutti::cli
