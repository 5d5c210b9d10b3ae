#include "runtime/preload/cluster_job.hpp"

#include "extensions/configuration.hpp"
#include "host/debugger.hpp"
#include "host/folding.hpp"
#include "runtime/recording.hpp"

namespace tutti::runtime {

ClusterJob::ClusterJob(const RunOptions& options, const Cluster& cluster, kernel::Port& port,
                       const exec::Locator& locator)
    : mpi::Job(cluster.ranks(), port, &executor_),
      options_(options),
      cluster_(cluster),
      chooser_(cluster.new_chooser(options.algorithms)),
      executor_(port, &locator, chooser_, cluster.platform(), cluster.hosts()),
      announcer_(port, cluster.ranks()) {
  if (options.debug.type_mismatch == "warning") set_mismatches(mpi::Mismatches::warning);
  if (options.debug.type_mismatch == "ignore") set_mismatches(mpi::Mismatches::ignore);
  set_strict(options.cluster.strict);

  const Settings& settings = cluster.settings();
  if (trace_kind(options, settings) == TraceKind::replayable || !options.report.empty())
    executor_.set_announcer(announcer_);
  port.set_timed(Recording::is_wanted(options, settings));

  extensions::configuration = {
      .folds = settings.shared_malloc == SharedMalloc::global,
      .shares = settings.shared_malloc != SharedMalloc::none,
      .core_speed = options.core_speed,
      .shortest_seconds = settings.drops_short_bursts ? settings.cpu_threshold : 0};
  if (settings.auto_shared_malloc_bytes > 0) host::fold_from = settings.auto_shared_malloc_bytes;
}

bool ClusterJob::is_folded(kernel::Address data) const {
  return host::is_in_special_block(data);
}

void ClusterJob::rank_starts(kernel::Rank rank) {
  if (rank == options_.debug.debug_rank) host::stop_for_debugger(rank);
}

std::int32_t ClusterJob::host_index(kernel::Rank rank) const {
  return static_cast<std::int32_t>(cluster_.hosts()[rank]);
}

std::string ClusterJob::host_name(kernel::Rank rank) const {
  return cluster_.platform().host_name(host_index(rank));
}

}  // namespace tutti::runtime
