#include "tools/sweep/sweep.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "observe/traces/chakra/chakra.hpp"
#include "tools/points/inputs.hpp"
#include "tools/replay.hpp"
#include "tools/sweep/delivery.hpp"
#include "tools/sweep/dependencies.hpp"
#include "tools/sweep/figures.hpp"
#include "tools/sweep/placeholders.hpp"

namespace tutti::tools {
namespace {

using Paths = std::vector<std::string>;

constexpr std::size_t most_points = 100'000;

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

// SMPI's traces are text files.
bool names_a_trace(const std::string& word) {
  return word.ends_with(".ti") || word.ends_with(".txt") || chakra::names_a_trace(word);
}

void check_for_trace(const SweepOptions& options) {
  const std::vector<std::string>& words = options.run.command;
  if (words.size() > 1)
    throw InputError("{} follows the trace; the options come before it", quote(words[1]));
  if (options.metric) throw InputError("--metric needs a program: a trace has no output");
  if (options.runs_each) throw InputError("--run-each needs a program, not a trace");
  if (options.run.repeats > 0) throw InputError("--repeat needs a program, not a trace");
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

void add_once(std::vector<std::string>& lines, std::string line) {
  if (std::ranges::find(lines, line) == lines.end()) lines.push_back(std::move(line));
}

}  // namespace

Sweep::Sweep(SweepOptions options)
    : options_(std::move(options)),
      is_of_trace_(names_a_trace(options_.run.command.front())),
      plan_{.command = options_.run.command,
            .is_weak = options_.is_weak,
            .region = options_.region,
            .has_metric = options_.metric.has_value()} {
  if (is_of_trace_) check_for_trace(options_);
  if (options_.metric) metric_.emplace(*options_.metric);
  std::set<int> rank_counts(options_.ranks.begin(), options_.ranks.end());
  if (rank_counts.empty() && !is_of_trace_) throw InputError("-n is required");
  if (rank_counts.empty()) rank_counts.insert(ranks_of_trace(plan_.command.front(), 0));

  const std::vector<Axis> axes = axes_of(options_.lists, options_.run.options);
  for (const Axis& axis : axes)
    plan_.axes.push_back(axis.name);
  plan_.series = all_series(axes, rank_counts);

  std::map<int, Workload> workloads;
  for (const int ranks : rank_counts)
    workloads.emplace(ranks, workload_at(ranks));
  for (SweepOutcome::Series& series : plan_.series)
    plan_series(series, axes, workloads);
}

Sweep::Workload Sweep::workload_at(int ranks) const {
  ProgramRun run = options_.run;
  run.typed_command = std::exchange(run.command, fill_in(run.command, ranks));
  run.options.ranks = ranks;
  run.options.breakdown = true;
  if (is_of_trace_) {
    run.way = Way::replay;
    const InputList read;
    ranks_of_trace(run.command.front(), ranks);
    return {run, input_files(read.paths())};
  }

  Paths files = options_.find_programs(run.command);
  run.surroundings = surroundings_of(files);
  for (const std::string& path : options_.inputs) {
    note_input(path, "--input");
    files.push_back(path);
  }
  const std::filesystem::path own = own_program();
  files.push_back(own.parent_path().parent_path() / "lib" / "libmpi.so.12");
  return {run, input_files(files)};
}

void Sweep::plan_series(SweepOutcome::Series& series, const std::vector<Axis>& axes,
                        const std::map<int, Workload>& workloads) {
  const std::size_t before = seats_.size();
  for (SweepOutcome::Run& point : series.runs) {
    const Workload& workload = workloads.at(point.ranks);
    Family::Member member{name_of(plan_, series, point), workload.run};
    bool is_corner = true;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      axes[axis].apply(series.values[axis], member.run.options);
      is_corner = is_corner && !axes[axis].inner_values.contains(series.values[axis]);
    }
    try {
      const LoadedScenario loaded = load_with_files(member.run.options);
      member.inputs = input_files(loaded.files);
      member.traits = traits_of(loaded.scenario);
      member.traits.is_corner = is_corner;
    } catch (const InputError& error) {
      point.failure = error.what();
      continue;
    }
    const auto [entry, is_new] =
        family_by_kin_.try_emplace({point.ranks, member.traits.kin}, families_.size());
    if (is_new) families_.emplace_back(workload.inputs, options_.runs_each || metric_);
    seats_.push_back({entry->second, families_[entry->second].add(std::move(member))});
  }
  if (seats_.size() == before) throw InputError("{}", series.runs.front().failure);
}

// In rounds, since a family's answers decide what else it needs.
void Sweep::answer_all(Runner& runner, Launcher launcher) {
  while (true) {
    std::vector<std::pair<Family*, Family::Job>> jobs;
    std::vector<Question> questions;
    for (Family& family : families_) {
      for (Family::Job& job : family.next_jobs()) {
        questions.push_back(std::move(job.question));
        jobs.emplace_back(&family, std::move(job));
      }
    }
    if (jobs.empty()) return;
    ProgramPoints points(std::move(questions), launcher, runner.results());
    std::vector<Answer> answers = runner.run(points);
    const std::filesystem::path results = std::filesystem::canonical(runner.results());
    for (std::size_t at = 0; at < jobs.size(); ++at)
      jobs[at].first->take(jobs[at].second, std::move(answers[at]), results);
  }
}

// A replayed point would have written what its family's runs have, so those files are not one
// point's own.
std::string Sweep::deliver(const std::string& results) const {
  std::vector<bool> has_replays(families_.size());
  for (const auto [family, member] : seats_) {
    if (families_[family].is_replayed(member)) has_replays[family] = true;
  }
  std::vector<Answer> answers;
  std::set<std::string> shared;
  for (const auto [family, member] : seats_) {
    answers.push_back(families_[family].answer_of(member));
    for (const InputFile& file : answers.back().written) {
      if (has_replays[family]) shared.insert(file.path);
    }
  }
  note_files_of(answers);
  return Deliveries(results, plan_.command).deliver(answers, shared);
}

// Gives the point's notes.
std::vector<std::string> Sweep::enter(Seat seat, const std::filesystem::path& results,
                                      SweepOutcome::Run& run) const {
  const Family& family = families_[seat.family];
  const Answer& answer = family.answer_of(seat.member);
  run.failure = answer.failure;
  run.is_replay = is_of_trace_ || family.is_replayed(seat.member);
  if (!answer.output.empty()) run.output = results / answer.output;
  if (!run.failure.empty()) return {};
  std::vector<std::string> notes = enter_figures(answer.value, options_.region, run);
  run.is_exact = run.is_exact || is_of_trace_;
  if (!metric_) return notes;
  try {
    for (const char* stream : {"stdout", "stderr"}) {
      if (!run.metric) run.metric = metric_->find(contents_of(results / answer.output / stream));
    }
    if (!run.metric) notes.emplace_back("--metric matches nothing in the output");
  } catch (const InputError& error) {
    notes.emplace_back(error.what());
  }
  return notes;
}

std::vector<std::string> Sweep::notes_on_sharing() const {
  std::vector<std::string> notes;
  const auto replayed = std::ranges::count_if(
      seats_, [&](Seat seat) { return families_[seat.family].is_replayed(seat.member); });
  if (replayed > 0) {
    notes.push_back(fmt::format(
        "{} of {} replayed another's run; for the program's output at each, add --run-each",
        replayed, counted(seats_.size(), "point")));
  }
  for (const Family& family : families_) {
    const std::string obstacle = family.obstacle();
    if (!obstacle.empty() && !options_.runs_each && !metric_)
      add_once(notes, "the program ran at each point, since it " + obstacle);
    if (family.has_strays()) {
      add_once(notes,
               "its work differs between points, so they measured their own computation, and "
               "their differences include its noise");
    }
  }
  return notes;
}

SweepOutcome Sweep::run(Runner& runner, Launcher launcher) && {
  answer_all(runner, launcher);
  SweepOutcome outcome = plan_;
  outcome.warnings = deliver(runner.results());
  outcome.notes = notes_on_sharing();

  // Most notes hold for many points, and differ only in their figures.
  constexpr std::size_t telling_start = 20;
  std::set<std::string> told;
  auto seat = seats_.begin();
  for (SweepOutcome::Series& series : outcome.series) {
    for (SweepOutcome::Run& run : series.runs) {
      if (!run.failure.empty()) continue;
      for (const std::string& note : enter(*seat++, runner.results(), run)) {
        if (told.insert(note.substr(0, telling_start)).second)
          outcome.notes.push_back(fmt::format("{}: {}", name_of(outcome, series, run), note));
      }
    }
  }
  compare_runs(outcome);
  return outcome;
}

}  // namespace tutti::tools
