#pragma once

#include <optional>
#include <vector>

#include "host/fibers/fibers.hpp"
#include "host/world.hpp"
#include "mpi/process.hpp"
#include "mpi/window/heap_blocks.hpp"
#include "runtime/preload/cluster_job.hpp"
#include "runtime/preload/fibers/fiber_memory.hpp"
#include "runtime/preload/fibers/fiber_port.hpp"
#include "runtime/preload/simulation.hpp"

namespace tutti::runtime {

// A run whose ranks are fibers of this process. It is what they see of the world through their C
// library.
class FiberSimulation final : public Simulation, host::Fibers::Listener {
 public:
  // Throws InputError.
  FiberSimulation(const host::Program& program, RunOptions run_options);

 private:
  class Job final : public ClusterJob {
   public:
    explicit Job(FiberSimulation& simulation);

    std::shared_ptr<std::byte> share_memory(std::uint64_t key, std::uint64_t bytes,
                                            int sharers) override {
      return shared_.share(key, bytes, sharers);
    }
    void abort(int code) override;
    void fail(std::string_view message) override;
    void warn(std::string_view message) override;
    void warn_of(std::string_view message, std::span<const mpi::Culprit> calls) override;
    void collective_starts(const mpi::CollectiveCall& call) override;
    void collective_fails(const mpi::Occasion& occasion) override;
    void communicator_named(kernel::ContextId context, std::string_view name) override;

   private:
    FiberSimulation& simulation_;
    mpi::HeapBlocks shared_;
  };

  void take_turns() override;
  void stop_ranks() override { fibers_.flush_output(); }
  std::vector<observe::CollectiveUse> collectives() const override;

  sim::Time read_clock() override;
  void sleep(sim::Time duration) override;
  std::string host_name() override;
  void rank_ended(int rank, int status) override;
  void crashed(int rank, int signal, bool stack_overflow) override;

  void watch_computation();
  void prefetch_turns();

  FiberMemory memory_{fibers_};
  FiberPort port_{kernel(), fibers_};
  Job job_{*this};
  host::Fibers fibers_;
  std::vector<std::optional<mpi::Process>> processes_;
  bool has_reported_spinning_ = false;
};

}  // namespace tutti::runtime
