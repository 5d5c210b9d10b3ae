#include <ctime>
#include <memory>

#include "cli/commands.hpp"
#include "cli/debug_options.hpp"
#include "cli/launch.hpp"
#include "cli/program_words.hpp"
#include "cli/repeat.hpp"
#include "cli/run_options.hpp"
#include "cli/shared_options.hpp"
#include "cli/time_option.hpp"
#include "support/input_error.hpp"

namespace tutti::cli {
namespace {

constexpr const char* run_examples = R"(Examples:
  tutti run -n 64 ./app input.txt
  tutti run -n 4 python3 app.py
  tutti run -n 1 ./server : -n 3 ./client
  tutti run -n 512 --platform torus.xml --algorithm alltoall=mesh_3d --json result.json ./app)";

void add_algorithm_options(CLI::App& command, runtime::AlgorithmOptions& options) {
  command.add_option("--algorithm", options.forced, "Fixes an algorithm; see 'tutti algorithms'")
      ->type_name("COLLECTIVE=NAME[,KEY=VALUE...]")
      ->allow_extra_args(false);
  command
      .add_option("--selector", options.selector,
                  "The rules that choose the others [auto; smpi in SMPI's model]")
      ->type_name("NAME|FILE");
  add_plugin_option(command, options.plugins);
}

void add_rank_options(CLI::App& command, runtime::RunOptions& options) {
  const auto set_compute = [&options](const std::string& mode) {
    options.measure_compute = mode == "measured";
    // So that it beats the platform's <config>.
    options.cluster.cfg.push_back(
        fmt::format("smpi/simulate-computation:{}", options.measure_compute));
  };
  command
      .add_option_function<std::string>("--compute", set_compute,
                                        "Whether computation takes time [measured]")
      ->type_name("")
      ->check(CLI::IsMember({"measured", "none"}));
  command
      .add_option("--core-speed", options.core_speed,
                  "How many times as fast as this machine's a simulated core is [1]")
      ->type_name("FACTOR")
      ->check(number_between(1e-6, 1e6));
  command.add_option("--ranks-as", options.ranks_as, "How ranks run [auto]")
      ->type_name("")
      ->check(CLI::IsMember({"auto", "fibers", "processes"}));
  command.add_option("--abi", options.abi, "The ABI of a program behind a script [auto]")
      ->type_name("")
      ->check(CLI::IsMember({"auto", "standard"}));
  command.add_flag("--tag-output", options.tag_output, "Starts each line of output with its rank");
  command.add_option("--stack-size", options.stack_size, "The stack of each rank [8MiB]")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->type_name("BYTES")
      ->check(number_between(64 << 10, 16.0 * (1 << 30)));
}

void add_time_limit_option(CLI::App& command, sim::Time& limit) {
  add_time_option(command, "--time-limit", "Stops at this simulated time, such as 250ms or 2h",
                  [&limit](double seconds) { limit = sim::from_seconds(seconds); });
}

// In seconds since 1970.
std::int64_t parse_date(const std::string& text) {
  for (const char* format : {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"}) {
    std::tm date{};
    const char* const rest = strptime(text.c_str(), format, &date);
    if (rest == nullptr || (*rest != '\0' && std::string_view(rest) != "Z")) continue;
    const int day = date.tm_mday;
    const std::int64_t seconds = timegm(&date);
    if (seconds >= 0 && date.tm_mday == day && date.tm_year < 2200 - 1900) return seconds;
  }
  throw InputError(
      "--date '{}' is not a date from 1970 to 2199; write one like 2025-01-31 or "
      "2025-01-31T12:00:00",
      text);
}

void add_date_option(CLI::App& command, std::int64_t& date) {
  command
      .add_option_function<std::string>(
          "--date", [&date](const std::string& text) { date = parse_date(text); },
          "The date at the start, in UTC [the real one]")
      ->type_name("YYYY-MM-DD[Thh:mm:ss]");
}

}  // namespace

void add_run_options(CLI::App& command, runtime::RunOptions& options) {
  add_cluster_options(command, options.cluster);
  add_algorithm_options(command, options.algorithms);
  add_rank_options(command, options);
  add_time_limit_option(command, options.time_limit);
  add_date_option(command, options.date);
  add_debug_options(command, options);
  add_folding_option(command, options.cluster);
  add_output_options(command, options);
}

void add_run_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("run", "Runs a program on a simulated cluster");
  const auto options = std::make_shared<runtime::RunOptions>();
  add_run_options(command, *options);
  const CLI::Option* runs = command.add_option("--repeat")
                                ->description("Runs this often, with other seeds")
                                ->type_name("N")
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
