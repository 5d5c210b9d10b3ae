#include "tools/replay.hpp"

#include <chrono>

#include "drivers/replay/calls.hpp"
#include "drivers/replay/trace_driver.hpp"
#include "frontends/loader/load.hpp"
#include "observe/progress.hpp"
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
class WatchedReplay final : public drivers::TraceDriver {
 public:
  WatchedReplay(kernel::Kernel& kernel, const scenario::Scenario& scenario, trace::Trace& trace,
                report::ExitTracker& exit_tracker, report::Recording& recording)
      : TraceDriver(kernel, scenario, trace),
        exit_tracker_(exit_tracker),
        recording_(recording),
        progress_(kernel, seconds_now()) {}
  ~WatchedReplay() override { progress_.clear(); }

  bool is_done() override {
    constexpr unsigned turns_between_updates = 1 << 18;
    if (++turns_ % turns_between_updates == 0) progress_.update(seconds_now());
    return TraceDriver::is_done();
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

}  // namespace

int replay(const std::string& path, scenario::Options options) {
  if (!options.compute_from.empty())
    throw InputError("--compute-from is for a program; a replay has its trace's computation");
  trace::Trace trace(path, options.ranks);
  options.ranks = trace.ranks();
  options.ranks_as = "trace";
  const scenario::Scenario scenario = scenario_for(trace, options);
  if (scenario.trace_format == scenario::TraceFormat::replayable)
    throw InputError("a replay can be recorded only as FILE.json, FILE.otf2 or FILE.paje");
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
  std::vector<observe::CollectiveUse> collectives;
  {
    WatchedReplay driver(kernel, scenario, trace, exit_tracker, recording);
    engine.run(driver, {scenario.time_limit()});
    for (const exec::Usage& usage : driver.executor().usage())
      collectives.push_back(report::describe(usage));
  }

  if (const std::string remark = trace.dialect().remark(); !remark.empty())
    write_error(fmt::format("tutti: note: {}\n", remark));
  const report::Verdict verdict = recording.conclude(exit_tracker.verdict(scenario.time_limit()));
  return report.deliver(verdict, kernel, std::move(collectives), recording, trace.recorded());
}

}  // namespace tutti::tools
