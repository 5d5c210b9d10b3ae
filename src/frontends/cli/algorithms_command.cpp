#include <memory>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "frontends/cli/commands.hpp"
#include "tools/catalogue.hpp"
#include "tools/pages/steps_page.hpp"

namespace tutti::cli {
namespace {

constexpr const char* algorithms_examples = R"(Examples:
  tutti algorithms
  tutti algorithms bcast
  tutti algorithms allreduce=ring -n 4 --report ring.html)";

struct AlgorithmsOptions {
  std::string subject;
  std::vector<std::string> plugins;
  bool json = false;
  std::string report;
  tools::Drawing drawing;
};

void add_drawing_options(CLI::App& command, AlgorithmsOptions& options) {
  CLI::Option* report =
      add_report_option(command, options.report, "one algorithm, step by step")->excludes("--json");
  command.add_option("-n", options.drawing.ranks, "The number of ranks to draw [8]")
      ->type_name("N")
      ->check(number_between(1, tools::most_drawn_ranks))
      ->needs(report);
  command
      .add_option("--size", options.drawing.bytes,
                  "The count times the type's size [32 for each rank]")
      ->type_name("BYTES")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(number_between(1, tools::most_drawn_bytes))
      ->needs(report);
  command
      .add_option("--ranks-per-host", options.drawing.ranks_per_host,
                  "For algorithms that know of hosts [1]")
      ->type_name("N")
      ->check(number_between(1, tools::most_drawn_ranks))
      ->needs(report);
}

void list_or_draw(const AlgorithmsOptions& options) {
  const bool names_algorithm = options.subject.find('=') != std::string::npos;
  if (names_algorithm == options.report.empty())
    throw InputError("to draw an algorithm, give both COLLECTIVE=NAME and --report FILE.html");
  if (names_algorithm)
    return OutputFile(options.report)
        .write(tools::steps_page(options.subject, options.plugins, options.drawing));

  const coll::Library library(options.plugins);
  const std::vector<coll::Collective> collectives = collectives_named(options.subject);
  write_output(options.json
                   ? tools::algorithms_as_json(library, collectives)
                   : tools::list_algorithms(library, collectives, collectives.size() == 1));
}

}  // namespace

void add_algorithms_command(CLI::App& tutti) {
  CLI::App& command =
      *tutti.add_subcommand("algorithms", "Lists the collective algorithms, or draws one");
  const auto options = std::make_shared<AlgorithmsOptions>();
  command
      .add_option("collective", options->subject,
                  "Shows this one's in full; COLLECTIVE=NAME is one to draw")
      ->type_name("");
  add_plugin_option(command, options->plugins);
  command.add_flag("--json", options->json, "Prints everything as JSON");
  add_drawing_options(command, *options);
  command.footer(algorithms_examples);
  command.callback([options] { list_or_draw(*options); });
}

}  // namespace tutti::cli
