#pragma once

#include "exec/executor.hpp"
#include "mpi/job.hpp"
#include "runtime/cluster.hpp"
#include "runtime/options.hpp"
#include "runtime/report.hpp"
#include "trace/write/announcer.hpp"

namespace tutti::runtime {

// What ranks see of the run through MPI. Each process that has ranks has one.
class ClusterJob : public mpi::Job {
 public:
  // Throws InputError.
  ClusterJob(const RunOptions& options, const Cluster& cluster, kernel::Port& port,
             const exec::Locator& locator);

  std::int32_t host_index(kernel::Rank rank) const final;
  std::string host_name(kernel::Rank rank) const final;
  int app_number(kernel::Rank rank) const final { return app_of(options_, rank); }
  std::vector<std::pair<std::string, std::string>> parameters() const final {
    return cluster_.parameters();
  }
  bool is_folded(kernel::Address data) const final;
  void rank_starts(kernel::Rank rank) final;

 private:
  const RunOptions& options_;
  const Cluster& cluster_;
  coll::Chooser chooser_;
  exec::Executor executor_;
  trace::Announcer announcer_;
};

}  // namespace tutti::runtime
