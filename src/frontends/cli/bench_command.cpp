#include <memory>

#include "base/output.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/measure_option.hpp"
#include "frontends/cli/runner_options.hpp"
#include "os/heap.hpp"
#include "tools/measure/measured_bench.hpp"
#include "tools/pages/result_pages.hpp"

namespace tutti::cli {
namespace {

constexpr const char* bench_examples = R"(Examples:
  tutti bench allreduce -n 256
  tutti bench alltoall -n 64 --sizes 8,256,8KiB,256KiB --report alltoall.html
  tutti bench bcast -n 64 --sizes 1KiB,1MiB --algorithm binomial --algorithm knomial,k=8 --csv
  mpiexec -n 64 tutti bench allreduce --platform fitted.toml --measure)";

}  // namespace

void add_bench_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("bench", "Compares the algorithms of a collective");
  const auto options = std::make_shared<tools::BenchOptions>();
  options->sizes = {8, 1 << 10, 1 << 20};

  command.add_option("collective", options->collective, "As in MPI, in lower case")
      ->type_name("")
      ->required();
  add_options(command, options->scenario, {scenario::Group::cluster});
  command.add_option("--sizes", options->sizes, "The count times the type's size [8,1KiB,1MiB]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(number_between(0, tools::largest_trial))
      ->type_name("BYTES,...");
  command.add_option("--algorithm", options->algorithms, "One to compare [all]")
      ->type_name("NAME[,KEY=VALUE...]")
      ->allow_extra_args(false);
  command.add_option("--statistic", options->statistic, "Of the ranks' times [max; mean on GPUs]")
      ->check(CLI::IsMember({"max", "mean"}).description(""))
      ->type_name("max|mean");
  add_options(command, options->scenario, {scenario::Group::library});
  command.get_option("--selector")->description("Chooses the parts of compositions [the model's]");
  const CLI::Option* csv = command.add_flag("--csv")->description("Prints CSV instead of a table");
  add_measure_option(command, "them");
  command.add_flag("--bound", options->with_bound, "Gives the CSV the table's lower bound too");
  const auto report = std::make_shared<std::string>();
  add_report_option(command, *report, "time against size, and the winners");
  const auto running = std::make_shared<tools::RunnerOptions>();
  add_runner_options(command, *running);
  command.footer(bench_examples);

  command.callback([&command, options, running, csv, report] {
    os::prepare_heap();
    const std::unique_ptr<tools::RealJob> job = join_if_measuring(command);
    if (job && command.count("-n") == 0) options->scenario.ranks = job->size();
    if (job) job->fit(options->scenario, options->scenario.ranks);
    if (!*csv) options->with_bound = true;
    tools::Runner runner(*running);
    const tools::Comparison comparison = tools::compare_algorithms(*options, runner);
    if (job) {
      const tools::MeasuredComparison both = measure(comparison, *options, runner, *job);
      write_output(*csv ? to_csv(both) : to_table(both));
      write_error(both.notes);
    } else {
      write_output(*csv ? to_csv(comparison) : to_table(comparison));
    }
    write_error(notes_on(comparison) + runner.notes());
    if (!report->empty()) OutputFile(*report).write(to_page(comparison));
    if (runner.has_failures()) throw CLI::RuntimeError(some_points_failed);
  });
}

}  // namespace tutti::cli
