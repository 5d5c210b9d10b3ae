#include "tools/sweep/sweep.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "tools/points/inputs.hpp"
#include "tools/sweep/delivery.hpp"
#include "tools/sweep/dependencies.hpp"

namespace tutti::tools {
namespace {

using Paths = std::vector<std::string>;

constexpr std::size_t most_points = 100'000;

Paths joined(Paths first, const Paths& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The last axis varies fastest.
std::vector<SweepOutcome::Series> all_series(const std::vector<Axis>& axes,
                                             const std::set<int>& rank_counts) {
  std::vector<SweepOutcome::Series> all(1);
  for (const int ranks : rank_counts)
    all.front().runs.push_back({ranks});
  for (const Axis& axis : axes) {
    if (all.size() * axis.values.size() * rank_counts.size() > most_points)
      throw InputError("a sweep has at most {}", counted(most_points, "point"));
    std::vector<SweepOutcome::Series> longer;
    for (const SweepOutcome::Series& series : all) {
      for (const std::string& value : axis.values) {
        longer.push_back(series);
        longer.back().values.push_back(value);
      }
    }
    all = std::move(longer);
  }
  return all;
}

// Those that are known before any run.
Paths files_of_program(const SweepOptions& options) {
  const std::filesystem::path own = own_program();
  Paths files = joined(options.programs, options.inputs);
  for (const std::string& path : options.inputs)
    note_input(path, "--input");
  files.push_back(own.parent_path().parent_path() / "lib" / "libmpi.so.12");
  return files;
}

// So that the sweep's own outputs replace none of them.
void note_files_of(std::span<const Answer> answers) {
  std::set<std::string> paths;
  for (const Answer& answer : answers) {
    for (const Observation& seen : answer.observations) {
      if (seen.aspect == overlay::Aspect::contents && paths.insert(seen.name).second)
        note_input(seen.name, "program's input");
    }
  }
}

double median_seconds(const nlohmann::json& summary) {
  std::vector<double> times = summary.value("repeats_s", std::vector<double>());
  if (times.empty()) return summary.at("simulated_s");
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

void enter(const Answer& answer, const std::filesystem::path& results, SweepOutcome::Run& run) {
  run.failure = answer.failure;
  if (!answer.output.empty()) run.output = results / answer.output;
  if (!run.failure.empty()) return;
  const nlohmann::json summary = nlohmann::json::parse(answer.value);
  run.seconds = median_seconds(summary);
  run.messages = summary.at("messages");
  run.bytes = summary.at("bytes");
}

std::optional<double> times_as_fast(const SweepOutcome::Run& run, const SweepOutcome::Run& base) {
  if (run.seconds.value_or(0) == 0 || base.seconds.value_or(0) == 0) return std::nullopt;
  return *base.seconds / *run.seconds;
}

void compare_runs(SweepOutcome::Series& series, const SweepOutcome::Series& first) {
  const auto base = std::ranges::find_if(
      series.runs, [](const SweepOutcome::Run& run) { return run.seconds.value_or(0) > 0; });
  if (base == series.runs.end()) return;
  for (std::size_t at = 0; at < series.runs.size(); ++at) {
    SweepOutcome::Run& run = series.runs[at];
    run.speedup = times_as_fast(run, *base);
    if (run.speedup) run.efficiency = *run.speedup * base->ranks / run.ranks;
    run.gain = times_as_fast(run, first.runs[at]);
  }
}

}  // namespace

Sweep::Sweep(const SweepOptions& options) : plan_{options.run.command} {
  const std::vector<Axis> axes = axes_of(options.lists, options.run.options.plugins);
  for (const Axis& axis : axes)
    plan_.axes.push_back(axis.name);
  plan_.series = all_series(axes, {options.ranks.begin(), options.ranks.end()});

  const Paths program_files = files_of_program(options);
  const std::string surroundings = surroundings_of(options.programs);
  for (SweepOutcome::Series& series : plan_.series) {
    ProgramRun run = options.run;
    run.surroundings = surroundings;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      axes[axis].apply(series.values[axis], run.options);
    plan_series(series, std::move(run), program_files);
  }
}

void Sweep::plan_series(SweepOutcome::Series& series, ProgramRun run, const Paths& program_files) {
  const std::size_t before = questions_.size();
  for (SweepOutcome::Run& point : series.runs) {
    run.options.ranks = point.ranks;
    try {
      const Paths files = joined(files_behind(run.options), program_files);
      questions_.push_back({name_of(plan_, series, point), request_for(run), input_files(files)});
    } catch (const InputError& error) {
      point.failure = error.what();
    }
  }
  if (questions_.size() == before) throw InputError("{}", series.runs.front().failure);
}

SweepOutcome Sweep::run(Runner& runner, Launcher launcher) const {
  ProgramPoints points(questions_, launcher, runner.results());
  const std::vector<Answer> answers = runner.run(points);
  note_files_of(answers);

  SweepOutcome outcome = plan_;
  outcome.notes = Deliveries(runner.results(), plan_.command).deliver(answers);
  auto answer = answers.begin();
  for (SweepOutcome::Series& series : outcome.series) {
    for (SweepOutcome::Run& run : series.runs) {
      if (run.failure.empty()) enter(*answer++, runner.results(), run);
    }
    compare_runs(series, outcome.series.front());
  }
  return outcome;
}

}  // namespace tutti::tools
