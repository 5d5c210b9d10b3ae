#pragma once

#include <optional>
#include <vector>

#include "api/mpi/process.hpp"
#include "drivers/program/processes/remote_port.hpp"
#include "drivers/program/processes/stand_in.hpp"
#include "drivers/program/scenario_job.hpp"

namespace tutti::drivers {

// A process that has joined a run as one of its ranks: the rank's layers, put together.
class Member {
 public:
  // `first` is the rest of the coordinator's first packet. Throws InputError.
  Member(os::Line& line, scenario::Scenario scenario, os::Packet first);

  MpiLock& mpi_lock() { return mpi_lock_; }

  struct Reading {
    sim::Time time = 0;
    bool is_charged = false;  // as a query, so that a loop of them moves the clock
  };

  // For the C library. Any thread may call them.
  Reading read_clock();
  void sleep(sim::Time duration);
  void charge_command(double seconds, sim::Time start);
  sim::Time now() const { return connection_.now(); }
  const scenario::Scenario& scenario() const { return scenario_; }

  // The C library may be asked for it before there is a member.
  static inline std::atomic<bool> has_read_host_name = false;

  // The process is about to end.
  void say_goodbye(int status);

 private:
  class Port final : public RemotePort {
   public:
    explicit Port(Member& member);
    void leave() override;

   private:
    Member& member_;
  };

  class Job final : public ScenarioJob {
   public:
    explicit Job(Member& member);

    std::shared_ptr<std::byte> share_memory(std::uint64_t key, std::uint64_t bytes,
                                            int sharers) override;
    std::int64_t shared_number(std::uint64_t key) override;
    void set_shared_number(std::uint64_t key, std::int64_t value) override;
    int app_number(kernel::Rank /*rank*/) const override { return member_.birth_.app; }
    int ranks_so_far() override;
    kernel::Rank spawn(const mpi::World& world,
                       std::span<const mpi::Application> commands) override;
    void abort(int code) override;
    void fail(std::string_view message) override;
    void warn(std::string_view message) override;
    void warn_of(std::string_view message, std::span<const mpi::Culprit> calls) override;
    kernel::Address portable(kernel::Address code) override;
    void collective_starts(const mpi::CollectiveCall& call) override;
    void collective_fails(const mpi::Occasion& occasion) override;
    void communicator_named(kernel::ContextId context, std::string_view name) override;
    sim::Time now() override;
    void count_kernel(std::string_view name, cuda::KernelFate fate) override;
    void refuse(std::string_view reason) override;
    void note_nccl_call(const nccl::CallNote& note, nccl::Stage stage) override;

   private:
    Member& member_;
  };

  void watch_computation();
  void report_collectives();
  void report_stage();
  void send_news();
  void end_run(Call call, const auto& argument);
  auto outside_mpi(auto work);

  os::Line& line_;
  const scenario::Scenario scenario_;
  const Birth birth_;
  Connection connection_;
  Meter meter_{scenario_, line_};
  MpiLock mpi_lock_{line_, connection_, meter_};
  Port port_{*this};
  Job job_{*this};
  mpi::Process process_{job_, line_.rank()};
  bool reported_within_mpi_ = false;
  std::optional<StandIn> stand_in_;  // it starts once all else is ready
};

}  // namespace tutti::drivers
