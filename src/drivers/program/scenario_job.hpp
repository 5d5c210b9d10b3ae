#pragma once

#include "api/cuda/host.hpp"
#include "api/mpi/job.hpp"
#include "api/nccl/notes.hpp"
#include "exec/executor.hpp"
#include "observe/traces/replayable/recorded_bursts.hpp"
#include "observe/traces/replayable/write/announcer.hpp"
#include "report/report.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// What ranks see of the run through MPI, CUDA and NCCL. Each process that has ranks has one.
class ScenarioJob : public mpi::Job, public cuda::Host, public nccl::Listener {
 public:
  // Throws InputError.
  ScenarioJob(const scenario::Scenario& scenario, const mpi::World& world, kernel::Port& port,
              const exec::Locator& locator);

  std::int32_t host_index(kernel::Rank rank) const final;
  std::string host_name(kernel::Rank rank) const final;
  std::array<int, 3> place_in_host(kernel::Rank rank) const final;
  int most_ranks() const final { return scenario_.ranks(); }
  int universe_size() const final;
  std::vector<std::pair<std::string, std::string>> parameters() const final {
    return scenario_.model.parameters;
  }
  bool is_folded(kernel::Address data) const final;
  void rank_starts(kernel::Rank rank) final;
  bool has_gpus() const final { return gpus.count > 0; }
  cuda::HostVersion host_version_of(std::string_view signature) final;

  // Tells a trace that this may have steered the program.
  void note(trace::Influence influence) const;

 private:
  const scenario::Scenario& scenario_;
  coll::Chooser chooser_;
  exec::Executor executor_;
  trace::Announcer announcer_;
};

// Of any of the three interfaces, for the `function` of a kernel::CallSite.
std::string_view function_name(std::uint32_t row);

// Null unless the run is to take its computation from a trace. Throws InputError.
std::unique_ptr<trace::RecordedBursts> recorded_bursts(const scenario::Scenario& scenario);

}  // namespace tutti::drivers
