#include "runtime/recording.hpp"

#include <csignal>
#include <filesystem>
#include <optional>
#include <utility>

#include "observe/profile/profiler.hpp"
#include "observe/tracing/tracer.hpp"
#include "support/files_in_use.hpp"
#include "support/input_error.hpp"

namespace tutti::runtime {
namespace {

bool has_dates(TraceKind kind) {
  return kind != TraceKind::none && kind != TraceKind::replayable;
}

auto opener_of(TraceKind kind) {
  if (kind == TraceKind::perfetto) return observe::open_perfetto;
  return kind == TraceKind::paje ? observe::open_paje : observe::open_otf2;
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

TraceKind trace_kind(const RunOptions& options, const Settings& settings) {
  const std::string& path = options.trace;
  if (path.empty()) return TraceKind::none;
  if (!settings.trace.empty() && (options.cluster.as_smpirun || path == settings.trace))
    return settings.trace_is_paje ? TraceKind::paje : TraceKind::replayable;
  if (path.ends_with(".json")) return TraceKind::perfetto;
  if (path.ends_with(".paje")) return TraceKind::paje;
  return path.ends_with(".otf2") ? TraceKind::otf2 : TraceKind::replayable;
}

void note_outputs(const RunOptions& options) {
  note_output(options.json, "--json");
  note_output(options.report, "--report");
  note_output(options.trace, "--trace");
  if (!options.trace.ends_with(".otf2")) return;
  for (const char* part : {"", ".def"})
    note_output(std::filesystem::path(options.trace).replace_extension(part), "--trace");
}

struct Recording::Parts {
  Parts(kernel::Kernel& kernel, int ranks, observe::Names given)
      : historian(kernel, ranks), names(std::move(given)) {}

  // SMPI's users look for the names that its traces have.
  std::string name_of(observe::State state, bool as_smpi) const {
    if (state.kind == observe::State::computation) return "computing";
    if (state.kind == observe::State::region) return historian.regions().all()[state.id].name;
    const std::string name = names.function(state.id);
    return as_smpi && name.starts_with("MPI_") ? "P" + name : name;
  }

  observe::Historian historian;
  observe::Names names;
  std::optional<observe::Profiler> profiler;
  std::optional<observe::Tracer> tracer;
  std::optional<observe::Profile> profile;
  bool concluded = false;
};

bool Recording::is_wanted(const RunOptions& options, const Settings& settings) {
  return !options.report.empty() || has_dates(trace_kind(options, settings));
}

Recording::Recording(const RunOptions& options, const Cluster& cluster, kernel::Kernel& kernel,
                     observe::Names names) {
  note_outputs(options);
  if (!is_wanted(options, cluster.settings())) return;
  parts_ = std::make_unique<Parts>(kernel, cluster.ranks(), std::move(names));
  if (!options.report.empty())
    parts_->profiler.emplace(parts_->historian, cluster.platform(), cluster.hosts());

  const TraceKind kind = trace_kind(options, cluster.settings());
  if (!has_dates(kind)) return;
  const bool as_smpi = cluster.settings().trace_is_paje && kind == TraceKind::paje;
  observe::Legend legend{
      cluster.ranks(),
      [&cluster](kernel::Rank rank) { return cluster.platform().host_name(cluster.hosts()[rank]); },
      [this, as_smpi](observe::State state) { return parts_->name_of(state, as_smpi); }};
  parts_->tracer.emplace(parts_->historian, opener_of(kind)(options.trace, std::move(legend)));
}

Recording::~Recording() = default;

void Recording::rank_ended(kernel::Rank rank) {
  if (parts_) parts_->historian.rank_ended(rank);
}

Verdict Recording::conclude(Verdict verdict) {
  if (!parts_ || std::exchange(parts_->concluded, true)) return verdict;
  const AlarmHeld held;
  parts_->historian.finish();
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

}  // namespace tutti::runtime
