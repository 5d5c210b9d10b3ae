#include <memory>

#include "base/output.hpp"
#include "coll/selectors/selector.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/measure_option.hpp"
#include "frontends/cli/runner_options.hpp"
#include "frontends/toml/machine_file.hpp"
#include "os/heap.hpp"
#include "tools/measure/measured_tuning.hpp"
#include "tools/pages/result_pages.hpp"
#include "tools/tune/assumptions.hpp"
#include "tools/tune/tune.hpp"

namespace tutti::cli {
namespace {

constexpr const char* tune_examples = R"(Examples:
  tutti tune -n 8,64 --platform fitted.toml --format openmpi -o rules.conf
  tutti tune bcast allreduce -n 256 --platform infiniband --format mpich -o rules.json
  tutti tune -n 16,64 --platform h100 --format nccl -o nccl_tuner.conf
  tutti tune --for run.json --platform dragonfly -o my.rules
  mpiexec -n 64 tutti tune --platform fitted.toml -o my.rules --measure)";

// Those of other commands, but with lists of ranks and platforms.
void add_tuned_clusters(CLI::App& command, tools::tune::TuneOptions& options) {
  add_options(command, options.cluster, {scenario::Group::cluster});
  command.remove_option(command.get_option("-n"));
  command.remove_option(command.get_option("--platform"));
  command.add_option("-n", options.ranks, "The numbers of ranks [those of --for]")
      ->type_name("N,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(without_leading_zeros)
      ->check(number_between(2, scenario::most_ranks));
  command
      .add_option("--platform", options.platforms,
                  "TOML or XML, or " + machine::preset_list() +
                      "; several give rules that suit all [a built-in cluster]")
      ->type_name("FILE|PRESET")
      ->allow_extra_args(false);
}

void add_size_option(CLI::App& command, const std::string& name, std::optional<coll::Count>& size,
                     const std::string& description) {
  const auto set = [&size](const coll::Count& bytes) { size = bytes; };
  command.add_option_function<coll::Count>(name, set, description)
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(number_between(1, tools::tune::largest_size))
      ->type_name("BYTES");
}

void add_terms(CLI::App& command, tools::tune::Terms& terms) {
  std::vector<std::string> selectors;
  for (const auto& rules : coll::built_in_rules())
    selectors.emplace_back(rules.name);

  command.add_option("--margin", terms.margin, "The gain below which the default stays [0.1]")
      ->type_name("FRACTION")
      ->check(number_between(0, 10));
  CLI::Option* strict = command.add_flag("--strict")->description("Assumes nothing, as by default");
  for (const tools::tune::Assumption& assumption : tools::tune::assumptions) {
    strict->excludes(
        command.add_flag(std::string(assumption.option), terms.*assumption.is_made,
                         "Promises Open MPI's rules that " + std::string(assumption.promise)));
  }
  command.add_option("--selector", terms.selector, "The default of --format tutti [the model's]")
      ->type_name("")
      ->check(CLI::IsMember(selectors));
  command
      .add_option("--max-messages", terms.most_messages,
                  "Leaves out algorithms that send more for each rank [no limit]")
      ->type_name("N")
      ->check(number_between(1, 1e9));
  command
      .add_option("--in-a-row", terms.calls_in_a_row,
                  "Tunes for loops of so many calls [lone calls, with no loss in loops]")
      ->type_name("N")
      ->check(number_between(1, 1000));
  add_plugin_option(command, terms.plugins);
}

}  // namespace

void add_tune_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand(
      "tune", "Finds the fastest algorithms, and writes rules for Tutti, Open MPI, MPICH or NCCL");
  const auto options = std::make_shared<tools::tune::TuneOptions>();

  command.add_option("collectives", options->collectives, "As in MPI, in lower case [all]")
      ->type_name("")
      ->delimiter(',');
  command.add_option("--format", options->terms.format, "Who reads the rules [tutti]")
      ->type_name("")
      ->check(CLI::IsMember({"tutti", "openmpi", "mpich", "nccl"}));
  command.add_option("-o", options->output, "The rule file to write")
      ->type_name("FILE")
      ->required();
  add_tuned_clusters(command, *options);
  command.add_option("--for", options->profile, "Tunes just the calls in the --json of a run")
      ->type_name("FILE");
  add_size_option(command, "--min-size", options->min_size, "The smallest block to tune [8]");
  add_size_option(
      command, "--max-size", options->max_size,
      "The largest block to tune [16MiB, in a buffer of at most 64MiB; on GPUs, 64 times both]");
  add_terms(command, options->terms);
  add_measure_option(command, "the winners");
  const auto running = std::make_shared<tools::RunnerOptions>();
  add_runner_options(command, *running);
  const auto report = std::make_shared<std::string>();
  add_report_option(command, *report, "the rules, their gains, and time against size");
  command.footer(tune_examples);

  command.callback([&command, options, running, report] {
    os::prepare_heap();
    const std::unique_ptr<tools::RealJob> job = join_if_measuring(command);
    if (job) fit_to(*job, *options);
    tools::Runner runner(*running);
    const std::optional<tools::tune::Tuning> tuning = tools::tune::tune(*options, runner);
    if (tuning) write_output(to_text(*tuning));
    write_error(runner.notes());
    if (!tuning) throw CLI::RuntimeError(some_points_failed);
    if (!report->empty()) OutputFile(*report).write(tools::to_page(*tuning));
    if (job) write_output(measure(*tuning, *options, *job));
  });
}

}  // namespace tutti::cli
