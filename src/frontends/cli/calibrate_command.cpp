#include <memory>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "frontends/cli/commands.hpp"
#include "os/heap.hpp"
#include "tools/calibrate/calibrate.hpp"

namespace tutti::cli {
namespace {

constexpr const char* calibrate_examples = R"(Examples:
  tutti calibrate --print-probe > probe.c
  tutti calibrate probe.txt --platform skeleton.toml -o fitted.toml
  tutti calibrate osu_latency.txt osu_bw.txt --on 2x32 osu_allreduce.txt -o fitted.toml
  tutti calibrate times.tsv --inside-node pingpong.txt --platform fitted.toml --check)";

struct CalibrateOptions {
  bool print_probe = false;
  bool check = false;
  std::vector<std::string> files;
  std::vector<std::string> inside_node;
  std::vector<std::pair<std::string, std::string>> placed;
  calibrate::Inputs inputs{.skeleton = "infiniband"};
  std::string output;
};

void run_calibration(const CalibrateOptions& options) {
  if (options.print_probe) return write_output(calibrate::probe_source());
  calibrate::Inputs inputs = options.inputs;
  for (const std::string& path : options.files)
    inputs.sources.push_back({path});
  for (const std::string& path : options.inside_node)
    inputs.sources.push_back({.path = path, .nodes = 1});
  for (const auto& [shape, path] : options.placed)
    inputs.sources.push_back(calibrate::source_on(shape, path));
  if (inputs.sources.empty() || (options.output.empty() && !options.check))
    throw InputError("give files of measurements with -o FILE.toml or --check; or --print-probe");

  os::prepare_heap();
  std::optional<OutputFile> output;
  if (!options.check) output.emplace(options.output);
  const calibrate::Outcome outcome = output ? fit_platform(inputs) : check_platform(inputs);
  write_error(outcome.notes);
  if (output) output->write(outcome.platform);
  write_output(outcome.report);
}

}  // namespace

void add_calibrate_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("calibrate", "Fits a platform to a real cluster");
  const auto options = std::make_shared<CalibrateOptions>();
  CLI::Option* const files =
      command
          .add_option("measurements", options->files,
                      "Output of the probe, OSU, IMB, HPCC or NetPIPE, or a table of times")
          ->type_name("FILE");
  command.add_option("--inside-node", options->inside_node, "Such output from ranks of one node")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--on", options->placed,
                  "Such output from so many nodes, with so many ranks each")
      ->type_name("NODESxRANKS FILE")
      ->allow_extra_args(false);
  command.add_flag("--print-probe", options->print_probe, "Prints the program that measures")
      ->excludes(files);
  command
      .add_option("--platform", options->inputs.skeleton,
                  "What is known of the machine [infiniband]")
      ->type_name("FILE|PRESET");
  command
      .add_option("--set", options->inputs.set,
                  "Changes a key of it, which the fit then leaves alone")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  CLI::Option* const output =
      command.add_option("-o,--output", options->output, "The fitted platform")
          ->type_name("FILE.toml");
  command
      .add_flag("--check", options->check,
                "Fits nothing, and prints each time beside its prediction")
      ->excludes(output);
  command.footer(calibrate_examples);
  command.callback([options] { run_calibration(*options); });
}

}  // namespace tutti::cli
