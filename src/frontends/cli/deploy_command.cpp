#include <filesystem>
#include <memory>

#include "coll/selectors/selector.hpp"
#include "deploy/rules.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/launch.hpp"
#include "frontends/cli/program_words.hpp"
#include "frontends/loader/load.hpp"
#include "tools/measure/switches.hpp"
#include "tools/points/digest.hpp"

namespace tutti::cli {
namespace {

constexpr const char* deploy_examples = R"(Examples:
  mpiexec -n 64 tutti deploy --selector my.rules ./app input.txt
  mpiexec -n 64 tutti deploy --algorithm allreduce=swing_bandwidth ./app
  srun -n 16 tutti deploy --plugin mine.schedule --algorithm allgather=synthesized ./app)";

// The program may change its folder before MPI_Init. Nodes may have a file at different paths.
std::string settle_file(std::string& path) {
  path = std::filesystem::absolute(path);
  return tools::input_file(path).digest;
}

deploy::Settings settings_of(const scenario::Options& options) {
  deploy::Settings settings{.selector = options.selector,
                            .algorithms = options.algorithms,
                            .plugins = options.plugins,
                            .quiet = options.quiet};
  const deploy::Rules checked(settings, "auto");

  const bool is_file = !settings.selector.empty() && settings.selector != "default" &&
                       !find_file(coll::built_in_rules(), settings.selector);
  std::string choices = is_file ? settle_file(settings.selector) : settings.selector;
  for (std::string& plugin : settings.plugins)
    choices += "\n" + settle_file(plugin);
  for (const std::string& algorithm : settings.algorithms)
    choices += "\n" + algorithm;
  if (!options.platform.empty()) {
    settings.switches = tools::switches_of(*loader::load_without_ranks(options).machine);
    choices += "\n" + tools::input_file(options.platform).digest;
  }
  settings.digest = tools::digest_of(choices);
  return settings;
}

}  // namespace

void add_deploy_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand(
      "deploy", "Runs a program on a real MPI, with Tutti's algorithms as its collectives");
  const auto options = std::make_shared<scenario::Options>();
  add_option(command, *options, "--algorithm");
  add_option(command, *options, "--selector")
      ->description("The rules that choose the others [none: the library makes those calls]");
  add_option(command, *options, "--plugin");
  add_option(command, *options, "--platform")
      ->description("Tells algorithms which nodes share a switch [as Slurm says]");
  add_option(command, *options, "--quiet");
  command.footer(deploy_examples);

  command.prefix_command();
  command.callback([&command, options] {
    const std::vector<std::string> words = program_words(command);
    deploy::put_in_environment(settings_of(*options));
    launch_intercepted("libtutti-deployed.so", words);
  });
}

}  // namespace tutti::cli
