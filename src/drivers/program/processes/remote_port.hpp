#pragma once

#include "base/code/loaded_code.hpp"
#include "drivers/program/processes/mpi_lock.hpp"
#include "drivers/program/processes/port_server.hpp"
#include "drivers/program/spin_watch.hpp"
#include "exec/executor.hpp"
#include "kernel/protocol.hpp"
#include "observe/traces/replayable/recorded_bursts.hpp"

namespace tutti::drivers {

// The port of a rank that is a process. It asks the coordinator only what it cannot know itself.
class RemotePort : public kernel::Port, public exec::Locator {
  // These have the PortServer run a function from its lists, and give the result.
  template <auto function>
  auto call(const auto&... arguments) {
    using Result = ResultOf<function>;
    constexpr int index = PortServer::Calls::index_of<function>();
    calls().put(static_cast<Call>(static_cast<int>(Call::enter) + index));
    put_arguments(calls(), function, arguments...);
    if constexpr (!std::is_void_v<Result> && !std::is_same_v<Result, kernel::RequestId>) {
      connection_.hand_over();
      return unmarshal<Result>(connection_.results());
    }
  }

  template <auto function>
  auto wait(const auto&... arguments) {
    constexpr int index = PortServer::Waits::index_of<function>();
    const Seat seat = mpi_lock_.take_seat(static_cast<Wait>(index));
    put_arguments(calls(), function, arguments...);
    return unmarshal<ResultOf<function>>(mpi_lock_.await(seat));
  }

  template <auto function>
  auto poll(const auto& subject) {
    begin_query();
    const auto found = wait<function>(subject);
    spin_watch_.poll_ends(0, static_cast<bool>(found));
    return found;
  }

 public:
  RemotePort(Connection& connection, MpiLock& mpi_lock, Meter& meter, kernel::Rank rank,
             kernel::EagerLimits eager_limits)
      : connection_(connection),
        mpi_lock_(mpi_lock),
        meter_(meter),
        own_rank_(rank),
        eager_limits_(eager_limits) {
    spin_watch_.expect_slow_switches();
  }

  // Charges the calling thread, whose meter is stopped.
  // Without a site its burst is not over; one with no function is the C library's.
  void charge_computation(std::optional<kernel::CallSite> site = std::nullopt);

  void take_bursts_from(std::unique_ptr<trace::RecordedBursts> bursts) {
    recorded_ = std::move(bursts);
  }

  // Around what the calling thread computes between two calls. Gives the portable address of the
  // second.
  void start_computing();
  kernel::Address stop_computing(kernel::Address site = 0);

  // An address of this process's code, as the coordinator's CodeMap takes it.
  kernel::Address portable(kernel::Address address);

  void enter(kernel::CallSite site) override;
  void leave() override;

  kernel::RequestId post(const kernel::Send& send) override;
  kernel::RequestId post(const kernel::Receive& receive) override;
  kernel::RequestId open() override;
  void close(kernel::RequestId request) override;
  void finish(std::span<const kernel::RequestId> requests,
              std::span<kernel::Outcome> outcomes) override;
  std::size_t wait_any(std::span<const kernel::RequestId> requests) override {
    return wait<&Port::wait_any>(requests);
  }
  bool test(kernel::RequestId request) override { return poll<&Port::test>(request); }
  std::optional<std::size_t> test_any(std::span<const kernel::RequestId> requests) override {
    return poll<&Port::test_any>(requests);
  }
  std::optional<kernel::Outcome> test_probe(kernel::Envelope envelope) override {
    return poll<&Port::test_probe>(envelope);
  }
  kernel::Outcome probe(kernel::Envelope envelope) override { return wait<&Port::probe>(envelope); }
  std::optional<kernel::Outcome> peek(kernel::RequestId request) override;
  void cancel(kernel::RequestId request) override;
  void release(kernel::RequestId request) override;
  bool watch(std::span<const kernel::RequestId> requests, kernel::Token token) override;
  sim::Time read_clock() override;
  void sleep(sim::Time duration) override { wait<&Port::sleep>(duration); }
  void compute(kernel::Work work) override { wait<&PortServer::compute_rest>(work); }
  void annotate(std::span<const char> note, std::span<const kernel::RequestId> requests) override {
    call<&Port::annotate>(note, requests);
  }
  void note_control(int level, std::string_view name) override {
    call<&Port::note_control>(level, name);
  }
  void note_collective(const kernel::CollectivePart& part, std::string_view name) override {
    call<&Port::note_collective>(part, name);
  }
  void charge(kernel::Handling handling) override { call<&Port::charge>(handling); }
  kernel::ContextId new_context() override { return call<&Port::new_context>(); }
  kernel::GroupId share_group(std::span<const kernel::Rank> members,
                              std::int32_t readers) override {
    return call<&Port::share_group>(members, readers);
  }
  std::int32_t group_size(kernel::GroupId group) override { return call<&Port::group_size>(group); }
  void read_group(kernel::GroupId group, std::span<kernel::Rank> members) override;
  void drop_group(kernel::GroupId group) override { call<&Port::drop_group>(group); }

  std::byte* locate(kernel::Address address) const override {
    return reinterpret_cast<std::byte*>(address);
  }

 private:
  struct CodeFile {
    LoadedCode code;
    kernel::Address base = 0;
  };

  os::Packet& calls() { return connection_.calls(); }
  kernel::RequestId name_new_request(bool complete);
  void set_out(Forecast forecast);
  void begin_query();
  bool known_complete(std::span<const kernel::RequestId> requests);

  Connection& connection_;
  MpiLock& mpi_lock_;
  Meter& meter_;
  kernel::Rank own_rank_;
  kernel::EagerLimits eager_limits_;
  std::vector<CodeFile> code_files_;
  std::unique_ptr<trace::RecordedBursts> recorded_;
  SpinWatch spin_watch_{1};
  kernel::Address last_call_ = 0;
  bool has_been_out_ = false;  // since it was last charged
};

}  // namespace tutti::drivers
