#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "api/mpi/process.hpp"
#include "api/mpi/window/heap_blocks.hpp"
#include "base/code/copies.hpp"
#include "drivers/program/fibers/fiber_memory.hpp"
#include "drivers/program/fibers/fiber_port.hpp"
#include "drivers/program/fibers/outings.hpp"
#include "drivers/program/fibers/rank_threads.hpp"
#include "drivers/program/program_driver.hpp"
#include "drivers/program/scenario_job.hpp"
#include "drivers/program/shared_numbers.hpp"
#include "os/fibers/fibers.hpp"
#include "os/world.hpp"

namespace tutti::drivers {

// A run whose ranks are fibers of this process. It is what they see of the world through their C
// library.
class FiberDriver final : public ProgramDriver, os::Fibers::Listener, RankThreads::Owner {
 public:
  // Throws InputError.
  FiberDriver(const os::Program& program, const scenario::Scenario& given);

 private:
  class Job final : public ScenarioJob {
   public:
    explicit Job(FiberDriver& driver);

    std::shared_ptr<std::byte> share_memory(std::uint64_t key, std::uint64_t bytes,
                                            int sharers) override {
      return shared_.share(key, bytes, sharers);
    }
    std::int64_t shared_number(std::uint64_t key) override { return numbers_.get(key); }
    void set_shared_number(std::uint64_t key, std::int64_t value) override {
      numbers_.set(key, value);
    }
    kernel::Address portable(kernel::Address code) override { return original_address(code); }
    void abort(int code) override;
    void fail(std::string_view message) override;
    void warn(std::string_view message) override;
    void warn_of(std::string_view message, std::span<const mpi::Culprit> calls) override;
    void collective_starts(const mpi::CollectiveCall& call) override;
    void collective_fails(const mpi::Occasion& occasion) override;
    void communicator_named(kernel::ContextId context, std::string_view name) override;
    sim::Time now() override;
    void count_kernel(std::string_view name, cuda::KernelFate fate) override;
    void refuse(std::string_view reason) override;
    void note_nccl_call(const nccl::CallNote& note, nccl::Stage stage) override;

   private:
    FiberDriver& driver_;
    mpi::HeapBlocks shared_;
    SharedNumbers numbers_;
  };

  void take_turns() override;
  void take_turn(kernel::Turn turn) override;
  std::vector<kernel::Rank> blocked_ranks() const override;
  bool awaits_real_world() const override { return outings_ && outings_->is_any_out(); }
  int workers() const override { return workers_; }
  void stop_ranks() override;
  std::vector<observe::CollectiveUse> collectives() const override;

  sim::Time read_clock() override;
  void sleep(sim::Time duration) override;
  sim::Time now() override { return kernel().now(); }
  void charge_command(double seconds, sim::Time start) override;
  std::string host_name() override;
  bool has_host(std::string_view name) override { return scenario().has_host(name); }
  void stand_by() override;
  void rouse(int rank) override;
  int cores() override;
  os::Threading& start_threads() override;
  void rank_ended(int rank, int status) override;
  void crashed(int rank, const os::Crash& crash, bool stack_overflow) override;

  kernel::Rank new_waiter() override;
  [[noreturn]] void refuse(std::string_view reason) override;

  void start_workers();
  void use_threads(RankThreads* threads);
  void resume_with_threads(kernel::Rank rank);
  void watch_computation();
  void prefetch_turns();

  FiberMemory memory_{fibers_};
  FiberPort port_{kernel(), fibers_};
  Job job_{*this};
  os::Fibers fibers_;
  std::optional<Outings> outings_;
  int workers_ = 1;
  std::vector<std::optional<mpi::Process>> processes_;
  std::vector<std::unique_ptr<RankThreads>> threads_;      // by rank; empty until one asks for any
  std::vector<kernel::Rank> ranks_of_waiters_;             // for the waiters above all ranks
  std::multimap<kernel::Rank, kernel::Rank> standing_by_;  // ranks, and their waiters
  bool doing_task_ = false;                                // of a rank that does not run
  bool has_reported_spinning_ = false;
};

}  // namespace tutti::drivers
