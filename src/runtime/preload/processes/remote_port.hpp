#pragma once

#include "exec/executor.hpp"
#include "kernel/port.hpp"
#include "runtime/preload/processes/turnstile.hpp"
#include "runtime/preload/spin_watch.hpp"
#include "support/code/loaded_code.hpp"

namespace tutti::runtime {

// The port of a rank that is a process. It asks the conductor only what it cannot know itself.
class RemotePort : public kernel::Port, public exec::Locator {
 public:
  RemotePort(Connection& connection, Turnstile& turnstile, Meter& meter, std::uint64_t eager_limit)
      : connection_(connection), turnstile_(turnstile), meter_(meter), eager_limit_(eager_limit) {
    spin_watch_.expect_slow_switches();
  }

  // Charges the calling thread, whose meter is stopped.
  void charge_computation();

  // Around what the calling thread computes between two calls.
  void start_computing();
  void stop_computing();

  // An address of this process's code, as the conductor's CodeMap takes it.
  kernel::Address portable(kernel::Address address);

  void enter(kernel::CallSite site) override;
  void leave() override;

  kernel::RequestId post(const kernel::Send& send) override;
  kernel::RequestId post(const kernel::Receive& receive) override;
  kernel::RequestId open() override;
  void close(kernel::RequestId request) override;
  void finish(std::span<const kernel::RequestId> requests,
              std::span<kernel::Outcome> outcomes) override;
  std::size_t wait_any(std::span<const kernel::RequestId> requests) override;
  bool test(kernel::RequestId request) override;
  std::optional<std::size_t> test_any(std::span<const kernel::RequestId> requests) override;
  std::optional<kernel::Outcome> test_probe(kernel::Envelope envelope) override;
  kernel::Outcome probe(kernel::Envelope envelope) override;
  std::optional<kernel::Outcome> peek(kernel::RequestId request) override;
  void cancel(kernel::RequestId request) override;
  void release(kernel::RequestId request) override;
  bool watch(std::span<const kernel::RequestId> requests, kernel::Token token) override;
  sim::Time read_clock() override;
  void sleep(sim::Time duration) override;
  void compute(kernel::Work work) override;
  void annotate(std::span<const char> note) override;
  void note_control(int level, std::string_view name) override;
  void note_collective(const kernel::CollectivePart& part, std::string_view name) override;
  void charge(kernel::Handling handling) override;
  kernel::ContextId new_context() override;
  kernel::GroupId share_group(std::span<const kernel::Rank> members, std::int32_t readers) override;
  std::int32_t group_size(kernel::GroupId group) override;
  void read_group(kernel::GroupId group, std::span<kernel::Rank> members) override;
  void drop_group(kernel::GroupId group) override;

  std::byte* locate(kernel::Address address) const override {
    return reinterpret_cast<std::byte*>(address);
  }

 private:
  struct CodeFile {
    LoadedCode code;
    kernel::Address base = 0;
  };

  host::Packet& calls() { return connection_.calls(); }
  host::Packet& ask(Call call, const auto&... arguments);
  host::Packet& wait(Wait kind, const auto&... arguments);
  template <class Found>
  Found poll(Wait kind, const auto& subject);
  void begin_query();
  bool known_complete(std::span<const kernel::RequestId> requests);

  Connection& connection_;
  Turnstile& turnstile_;
  Meter& meter_;
  std::uint64_t eager_limit_;
  std::vector<CodeFile> code_files_;
  SpinWatch spin_watch_{1};
  kernel::Address last_call_ = 0;
};

}  // namespace tutti::runtime
