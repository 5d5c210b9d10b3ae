#include "report/recording.hpp"

#include <csignal>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "observe/profile/profiler.hpp"
#include "observe/profile/time_tally.hpp"
#include "observe/traces/dated/tracer.hpp"

namespace tutti::report {
namespace {

auto opener_of(scenario::TraceFormat kind) {
  if (kind == scenario::TraceFormat::perfetto) return observe::open_perfetto;
  return kind == scenario::TraceFormat::paje ? observe::open_paje : observe::open_otf2;
}

// The alarm that forces an interrupted run to stop must not cut a file short.
class AlarmHeld {
 public:
  AlarmHeld() {
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, &before_);
  }
  AlarmHeld(const AlarmHeld&) = delete;
  AlarmHeld& operator=(const AlarmHeld&) = delete;
  ~AlarmHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

void note_outputs(const scenario::Options& options) {
  note_output(options.json, "--json");
  note_output(options.report, "--report");
  note_output(options.trace, "--trace");
  if (!options.trace.ends_with(".otf2")) return;
  for (const char* part : {"", ".def"})
    note_output(std::filesystem::path(options.trace).replace_extension(part), "--trace");
}

struct Recording::Parts {
  Parts(kernel::Kernel& kernel, const scenario::Scenario& scenario, observe::Names given)
      : history_builder(kernel, scenario.ranks(), !scenario.options.report.empty()),
        names(std::move(given)) {}

  std::string name_of(observe::State state, const std::string& prefix) const {
    if (state.kind == observe::State::computation) return "computing";
    if (state.kind == observe::State::region) return history_builder.regions().all()[state.id].name;
    const std::string name = names.function(state.id);
    return name.starts_with("MPI_") ? prefix + name : name;
  }

  observe::HistoryBuilder history_builder;
  observe::Names names;
  std::optional<observe::Profiler> profiler;
  std::optional<observe::TimeTally> tally;
  std::optional<observe::Tracer> tracer;
  std::optional<observe::Profile> profile;
  bool concluded = false;
};

Recording::Recording(const scenario::Scenario& scenario, kernel::Kernel& kernel,
                     observe::Names names) {
  scenario::Options options = scenario.options;
  options.trace = scenario.trace;
  note_outputs(options);
  if (observe::EnergyMeter::can_measure(*scenario.machine, scenario.first_hosts()))
    energy_meter_.emplace(kernel, *scenario.machine, scenario.hosts);
  if (!scenario.keeps_history()) return;
  parts_ = std::make_unique<Parts>(kernel, scenario, std::move(names));
  if (options.breakdown) parts_->tally.emplace(parts_->history_builder, scenario.ranks());
  if (!options.report.empty())
    parts_->profiler.emplace(parts_->history_builder, *scenario.machine, scenario.hosts);

  if (!scenario.has_dated_trace()) return;
  observe::Legend legend{scenario.ranks(),
                         [&scenario](kernel::Rank rank) { return scenario.host_name(rank); },
                         [this, &scenario](observe::State state) {
                           return parts_->name_of(state, scenario.traced_call_prefix);
                         }};
  parts_->tracer.emplace(parts_->history_builder,
                         opener_of(scenario.trace_format)(scenario.trace, std::move(legend)));
}

Recording::~Recording() = default;

void Recording::rank_ended(kernel::Rank rank) {
  if (parts_) parts_->history_builder.rank_ended(rank);
}

Verdict Recording::conclude(Verdict verdict) {
  if (!parts_ || std::exchange(parts_->concluded, true)) return verdict;
  const AlarmHeld held;
  parts_->history_builder.finish();
  if (parts_->profiler) parts_->profile = parts_->profiler->profile(parts_->names);
  try {
    if (parts_->tracer && verdict.ending != observe::Ending::refused) parts_->tracer->publish();
  } catch (const InputError& error) {
    return with_failure(std::move(verdict), error.what());
  }
  return verdict;
}

const observe::Profile* Recording::profile() const {
  return parts_ && parts_->profile ? &*parts_->profile : nullptr;
}

std::optional<observe::Breakdown> Recording::breakdown() const {
  if (!parts_ || !parts_->tally) return std::nullopt;
  return parts_->tally->breakdown();
}

std::optional<double> Recording::joules() const {
  return energy_meter_ ? std::optional(energy_meter_->joules()) : std::nullopt;
}

}  // namespace tutti::report
