#include <memory>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/launch.hpp"
#include "frontends/cli/program_words.hpp"
#include "frontends/cli/repeat.hpp"
#include "frontends/cli/runner_options.hpp"
#include "tools/pages/result_pages.hpp"
#include "tools/sweep/sweep.hpp"
#include "tools/task.hpp"

namespace tutti::cli {
namespace {

constexpr const char* sweep_examples = R"(Examples:
  tutti sweep -n 1,4,16,64 ./app input.txt
  tutti sweep -n 64,512 --platform ethernet,infiniband --set scale.bandwidth=1,2 --csv ./app
  tutti sweep -n 8,64,512 --weak --metric 'FOM += +(\S+)' ./app {x3} {y3} {z3}
  tutti sweep --set scale.latency=1,2,4 --platform torus app.ti
  tutti sweep -n 256 --algorithm bcast=all --slurm --sbatch=--time=30 ./app)";

struct SweepCommand {
  tools::SweepOptions sweep;
  tools::RunnerOptions running{.results = tools::default_results};
  std::vector<std::string> rank_lists;
  bool csv = false;
};

int launch_point(const tools::ProgramRun& run, const overlay::Overlay& overlay) {
  // The other cores have points of their own.
  scenario::Options options = run.options;
  options.workers = std::max(options.workers, 1);
  if (run.repeats > 0) return repeat_under(overlay, run.repeats, options, run.command);
  overlay.enter();
  launch(options, run.command);
}

std::vector<int> rank_counts_in(const std::vector<std::string>& lists) {
  std::vector<int> counts;
  for (const std::string& list : lists) {
    for (const std::string_view word : split(list, ',')) {
      const std::uint64_t count = parse_whole_number(word).value_or(0);
      if (count < 1 || count > scenario::most_ranks)
        throw InputError("-n: {} is not a number from 1 to {}", quote(word), scenario::most_ranks);
      counts.push_back(static_cast<int>(count));
    }
  }
  return counts;
}

// In place of run's option of that name, which takes one value.
CLI::Option* take_list(CLI::App& command, const std::string& name, std::vector<std::string>& lists,
                       const std::string& description) {
  command.remove_option(command.get_option(name));
  return command.add_option(name, lists, description)->allow_extra_args(false);
}

void add_list_options(CLI::App& command, SweepCommand& given) {
  tools::SweptLists& lists = given.sweep.lists;
  take_list(command, "-n", given.rank_lists, "The numbers of ranks [a trace's own]")
      ->type_name("N,...");
  take_list(command, "--platform", lists.platforms, "TOML, XML or presets [a built-in cluster]")
      ->type_name("FILE|PRESET,...");
  take_list(command, "--set", lists.settings, "The values of a key, as in scale.bandwidth=1,2")
      ->type_name("KEY=VALUE,...");
  take_list(command, "--selector", lists.selectors, "Rules that choose algorithms [the model's]")
      ->type_name("NAME|FILE,...");
  take_list(command, "--algorithm", lists.algorithms, "The algorithms of a collective, or 'all'")
      ->type_name("COLLECTIVE=NAME,...");
  take_list(command, "--ranks-per-host", lists.ranks_per_host, "Ranks in a row on each host")
      ->type_name("N,...");
  take_list(command, "--placement", lists.placements, "block, round-robin or random[:SEED]")
      ->type_name("RULE,...");
  take_list(command, "--core-speed", lists.core_speeds, "A core's speed over this machine's [1]")
      ->type_name("FACTOR,...");
}

void add_study_options(CLI::App& command, tools::SweepOptions& sweep) {
  command.add_flag("--weak", sweep.is_weak, "Each rank's work is the same at every rank count");
  command
      .add_option("--metric", sweep.metric, "Adds the first group of its last match in the output")
      ->type_name("REGEX");
  command
      .add_option("--region", sweep.region, "Times this region of MPI_Pcontrol, not the whole run")
      ->type_name("NAME");
  command.add_flag("--run-each", sweep.runs_each, "Runs the program even where a replay would do");
  command.add_option("--repeat", sweep.run.repeats, "Takes the median of so many runs")
      ->type_name("N")
      ->check(CLI::Range(1, 10000));
  command.add_option("--input", sweep.inputs, "If this file changes, all points run again")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

int carry_out(SweepCommand given) {
  scenario::Options& shared = given.sweep.run.options;
  std::optional<OutputFile> json;
  if (!shared.json.empty()) json.emplace(std::exchange(shared.json, ""));
  const std::string report = std::exchange(shared.report, "");
  given.sweep.ranks = rank_counts_in(given.rank_lists);
  given.sweep.find_programs = programs_of;
  tools::Sweep sweep(given.sweep);

  tools::Runner runner(given.running);
  const tools::SweepOutcome outcome = std::move(sweep).run(runner, launch_point);
  if (json) json->write(to_json(outcome));
  if (!report.empty()) OutputFile(report).write(to_page(outcome));
  write_output(given.csv ? to_csv(outcome) : to_table(outcome));
  const std::string failures = failures_of(outcome);
  write_error(failures + outcome.warnings);
  if (!shared.quiet) {
    for (const std::string& note : outcome.notes)
      write_error(fmt::format("tutti: {}\n", note));
    write_error(runner.notes());
    write_error(fmt::format("tutti: each point's output is in '{}/output'\n", runner.results()));
  }
  return failures.empty() ? 0 : some_points_failed;
}

}  // namespace

void add_sweep_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand(
      "sweep", "Runs a program or a trace over lists of rank counts and settings");
  const auto given = std::make_shared<SweepCommand>();
  add_run_options(command, given->sweep.run.options);
  command.remove_option(command.get_option("--distributed"));
  command.get_option("--workers")->description("The ranks of a point that may compute at once [1]");
  add_list_options(command, *given);
  command.get_option("--json")->description("Also writes the points there");
  command.get_option("--report")->description("Writes a web page: the scaling curves");
  command.get_option("--trace")->description("Records a trace of this name in each point's folder");
  command.get_option("--quiet")->description("Leaves out the notes, and each point's summary");
  add_study_options(command, given->sweep);
  command.add_flag("--csv", given->csv, "Prints CSV instead of a table");
  add_runner_options(command, given->running);
  command.footer(sweep_examples);

  command.prefix_command();
  command.callback([&command, given] {
    given->sweep.run.command = program_words(command);
    throw CLI::RuntimeError(carry_out(*given));
  });
}

void add_task_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("task", "What --slurm has each task run");
  command.group("");
  const CLI::Option* file = command.add_option("file")->required();
  command.callback([file] { tools::carry_out_task(file->as<std::string>(), launch_point); });
}

}  // namespace tutti::cli
