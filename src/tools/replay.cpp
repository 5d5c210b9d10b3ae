#include "tools/replay.hpp"

#include <chrono>

#include "base/units.hpp"
#include "drivers/replay/calls.hpp"
#include "drivers/replay/graph/deadlock.hpp"
#include "drivers/replay/trace_driver.hpp"
#include "frontends/loader/load.hpp"
#include "observe/progress.hpp"
#include "observe/traces/chakra/chakra.hpp"
#include "report/recording.hpp"
#include "report/report.hpp"

namespace tutti::tools {
namespace {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// As in SMPI, it is the recording that turns seconds into flops, and smpirun's replay never does.
scenario::Scenario scenario_for(const trace::Trace& trace, const scenario::Options& options) {
  scenario::Scenario scenario = loader::load(options);
  const trace::Definitions& recording = trace.definitions();
  if (recording.host_speed() > 0 || options.as_smpirun)
    scenario.model.protocol.real_speed = recording.host_speed();
  if (!recording.has_computation()) scenario.measures_computation = false;
  return scenario;
}

// A replay that shows its progress, and tells those that report on it how its ranks end.
template <class Driver>
class WatchedReplay final : public Driver {
 public:
  WatchedReplay(kernel::Kernel& kernel, const scenario::Scenario& scenario, auto& trace,
                report::ExitTracker& exit_tracker, report::Recording& recording)
      : Driver(kernel, scenario, trace),
        exit_tracker_(exit_tracker),
        recording_(recording),
        progress_(kernel, seconds_now()) {}
  ~WatchedReplay() override { progress_.clear(); }

  bool is_done() override {
    constexpr unsigned turns_between_updates = 1 << 18;
    if (++turns_ % turns_between_updates == 0) progress_.update(seconds_now());
    return Driver::is_done();
  }

  // Gives the collectives that have run.
  std::vector<observe::CollectiveUse> run_on(engine::Engine& engine, sim::Time time_limit) {
    engine.run(*this, {time_limit});
    progress_.clear();
    std::vector<observe::CollectiveUse> collectives;
    for (const exec::Usage& usage : this->executor().usage())
      collectives.push_back(report::describe(usage));
    return collectives;
  }

 private:
  void rank_ended(int ended) override {
    exit_tracker_.rank_ended(ended, 0, false);
    recording_.rank_ended(ended);
  }

  report::ExitTracker& exit_tracker_;
  report::Recording& recording_;
  observe::Progress progress_;
  unsigned turns_ = 0;
};

void refuse_to_record(const scenario::Scenario& scenario) {
  if (scenario.trace_format == scenario::TraceFormat::replayable)
    throw InputError("a replay can be recorded only as FILE.json, FILE.otf2 or FILE.paje");
}

int replay_actions(const std::string& path, scenario::Options options) {
  trace::Trace trace(path, options.ranks);
  options.ranks = trace.ranks();
  const scenario::Scenario scenario = scenario_for(trace, options);
  refuse_to_record(scenario);
  const report::Report report(scenario);

  engine::Engine engine(scenario);
  kernel::Kernel& kernel = engine.kernel();
  const drivers::Calls calls(trace.definitions().sites());
  report::Recording recording(scenario, kernel,
                              {[&](std::uint32_t function) { return calls.function(function); },
                               [&](kernel::Address address) { return calls.place(address); }});
  std::string place;
  report::ExitTracker exit_tracker(kernel, trace.ranks(),
                                   [&](std::uint32_t rank) -> std::string_view {
                                     return place = trace.place(static_cast<kernel::Rank>(rank));
                                   });
  std::vector<observe::CollectiveUse> collectives =
      WatchedReplay<drivers::TraceDriver>(kernel, scenario, trace, exit_tracker, recording)
          .run_on(engine, scenario.time_limit());

  if (const std::string remark = trace.dialect().remark(); !remark.empty())
    write_error(fmt::format("tutti: note: {}\n", remark));
  report::Verdict verdict = exit_tracker.verdict(scenario.time_limit());
  // Its ranks were not stopped at the same call, so some may wait for what others never got to.
  if (verdict.ending == observe::Ending::deadlock && trace.definitions().is_unfinished()) {
    const std::size_t ranks = std::min(verdict.explanation.find('\n'), verdict.explanation.size());
    verdict = {.explanation =
                   "where the trace ends, ranks still wait" + verdict.explanation.substr(ranks)};
  }
  return report.deliver(recording.conclude(verdict), kernel, std::move(collectives), recording,
                        trace.recorded());
}

// Ranks are GPUs wherever the platform has some.
scenario::Scenario scenario_for_graphs(scenario::Options options) {
  options.gpus = options.gpus || loader::load_without_ranks(options).machine->gpus().count > 0;
  return loader::load(options);
}

std::string overlap_note(const drivers::GraphDriver& driver, int ranks) {
  int last = 0;
  for (int rank = 1; rank < ranks; ++rank) {
    if (driver.overlap_of(rank).last_change > driver.overlap_of(last).last_change) last = rank;
  }
  const drivers::Overlap& overlap = driver.overlap_of(last);
  return fmt::format(
      "rank {} ends last. It computes for {}, which hides {} of communication; {} is exposed", last,
      show_time(overlap.computing), show_time(overlap.hidden), show_time(overlap.exposed));
}

int replay_graphs(const std::string& path, scenario::Options options) {
  const trace::Graphs trace = chakra::read_trace(path, options.ranks);
  options.ranks = trace.ranks;
  const scenario::Scenario scenario = scenario_for_graphs(std::move(options));
  refuse_to_record(scenario);
  const report::Report report(scenario);

  engine::Engine engine(scenario);
  kernel::Kernel& kernel = engine.kernel();
  const auto function_name = &drivers::GraphDriver::function_name;
  report::Recording recording(
      scenario, kernel,
      {[&](std::uint32_t function) { return std::string(function_name(function)); },
       [&](kernel::Address name) { return name < trace.names.size() ? trace.names[name] : ""; }});
  report::ExitTracker exit_tracker(kernel, trace.ranks, function_name);
  WatchedReplay<drivers::GraphDriver> driver(kernel, scenario, trace, exit_tracker, recording);
  std::vector<observe::CollectiveUse> collectives = driver.run_on(engine, scenario.time_limit());

  trace::Recorded recorded{.path = path, .is_real = true, .graphs = &trace, .notes = trace.notes};
  for (int rank = 0; rank < trace.ranks; ++rank)
    recorded.actions += trace.of(rank).nodes.size();
  if (!scenario.options.gpus)
    recorded.notes.emplace_back(
        "the platform has no GPUs, so the ranks are MPI's; for GPUs, try --platform h100");
  report::Verdict verdict = exit_tracker.verdict(scenario.time_limit());
  if (verdict.ending == observe::Ending::deadlock)
    verdict.explanation = "deadlock: no rank can go on" + explain_deadlock(trace, driver);
  else if (verdict.ending == observe::Ending::finished && kernel.traffic().messages > 0)
    recorded.notes.push_back(overlap_note(driver, trace.ranks));
  return report.deliver(recording.conclude(verdict), kernel, std::move(collectives), recording,
                        recorded);
}

}  // namespace

int replay(const std::string& path, scenario::Options options) {
  if (!options.compute_from.empty())
    throw InputError("--compute-from is for a program; a replay has its trace's computation");
  options.ranks_as = "trace";
  return (chakra::names_a_trace(path) ? replay_graphs : replay_actions)(path, std::move(options));
}

int ranks_of_trace(const std::string& path, int expected) {
  return chakra::names_a_trace(path) ? chakra::read_trace(path, expected).ranks
                                     : trace::Trace(path, expected).ranks();
}

}  // namespace tutti::tools
