#include <memory>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "frontends/cli/commands.hpp"
#include "tools/calibrate/calibrate.hpp"

namespace tutti::cli {
namespace {

constexpr const char* calibrate_examples = R"(Examples:
  tutti calibrate --print-probe > probe.c
  tutti calibrate probe.txt --platform skeleton.xml -o fitted.toml
  tutti calibrate osu_latency.txt osu_bw.txt -o fitted.toml)";

struct CalibrateOptions {
  bool print_probe = false;
  std::vector<std::string> measurements;
  std::string skeleton = "infiniband";
  std::string output;
};

void run_calibration(const CalibrateOptions& options) {
  if (options.print_probe) return write_output(tools::probe_source());
  if (options.measurements.empty() || options.output.empty())
    throw InputError("give files of measurements and -o FILE.toml, or --print-probe");
  const OutputFile output(options.output);
  const tools::Calibration calibration = tools::calibrate(options.measurements, options.skeleton);
  write_error(calibration.notes);
  output.write(calibration.platform);
  write_output(calibration.report);
}

}  // namespace

void add_calibrate_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("calibrate", "Fits a platform to a real cluster");
  const auto options = std::make_shared<CalibrateOptions>();
  CLI::Option* const files =
      command
          .add_option("measurements", options->measurements,
                      "Output of the probe, osu_latency, osu_bw, IMB's PingPong or NetPIPE")
          ->type_name("FILE");
  command.add_flag("--print-probe", options->print_probe, "Prints the program that measures")
      ->excludes(files);
  command.add_option("--platform", options->skeleton, "The hosts and the topology [infiniband]")
      ->type_name("FILE|PRESET");
  command.add_option("-o,--output", options->output, "The fitted platform")->type_name("FILE.toml");
  command.footer(calibrate_examples);
  command.callback([options] { run_calibration(*options); });
}

}  // namespace tutti::cli
