#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

#include "api/mpi/job.hpp"

namespace tutti::abi::scripted {

// A kernel in which every request is complete, with the outcome that the test has chosen.
class Port final : public kernel::Port {
 public:
  using RequestId = kernel::RequestId;

  void enter(kernel::CallSite call) override {
    site = call;
    ++entered;
  }
  void leave() override { ++left; }

  RequestId post(const kernel::Send& send) override {
    last_send = send;
    return open();
  }
  RequestId post(const kernel::Receive& /*receive*/) override { return open(); }
  RequestId open() override { return RequestId{static_cast<std::uint32_t>(++unreleased)}; }
  void finish(std::span<const RequestId> requests, std::span<kernel::Outcome> outcomes) override {
    ++finishes;
    unreleased -= static_cast<int>(requests.size());
    std::ranges::fill(outcomes, outcome);
  }
  void release(RequestId /*request*/) override { --unreleased; }
  std::optional<kernel::Outcome> peek(RequestId /*request*/) override { return outcome; }

  void close(RequestId /*request*/) override {}
  void cancel(RequestId /*request*/) override {}
  std::size_t wait_any(std::span<const RequestId> /*requests*/) override { return 0; }
  bool test(RequestId /*request*/) override { return true; }
  std::optional<std::size_t> test_any(std::span<const RequestId> /*requests*/) override {
    return 0;
  }
  std::optional<kernel::Outcome> test_probe(kernel::Envelope /*wanted*/) override {
    return outcome;
  }
  kernel::Outcome probe(kernel::Envelope /*wanted*/) override { return outcome; }
  bool watch(std::span<const RequestId> /*requests*/, kernel::Token /*token*/) override {
    return false;
  }
  sim::Time read_clock() override { return 0; }
  void sleep(sim::Time /*duration*/) override {}
  void compute(kernel::Work /*work*/) override {}
  void charge(kernel::Handling /*handling*/) override {}
  void annotate(std::span<const char> /*note*/,
                std::span<const kernel::RequestId> /*requests*/) override {}
  kernel::ContextId new_context() override { return 0; }
  kernel::GroupId share_group(std::span<const kernel::Rank> /*members*/,
                              std::int32_t /*readers*/) override {
    return 0;
  }
  std::int32_t group_size(kernel::GroupId /*group*/) override { return 0; }
  void read_group(kernel::GroupId /*group*/, std::span<kernel::Rank> /*members*/) override {}
  void drop_group(kernel::GroupId /*group*/) override {}

  kernel::Outcome outcome;
  kernel::CallSite site;
  kernel::Send last_send;
  int entered = 0;
  int left = 0;
  int finishes = 0;
  int unreleased = 0;
};

// Keeps the message of a fatal error, and goes on.
class Job final : public mpi::Job {
 public:
  Job(int size, kernel::Port& port) : mpi::Job({.size = size}, port, nullptr) {}

  std::int32_t host_index(kernel::Rank rank) const override { return rank; }
  std::string host_name(kernel::Rank /*rank*/) const override { return "host"; }
  std::int64_t shared_number(std::uint64_t /*key*/) override { return 0; }
  void set_shared_number(std::uint64_t /*key*/, std::int64_t /*value*/) override {}
  std::shared_ptr<std::byte> share_memory(std::uint64_t /*key*/, std::uint64_t /*bytes*/,
                                          int /*sharers*/) override {
    return nullptr;
  }
  void abort(int /*code*/) override {}
  void fail(std::string_view message) override { failure = message; }

  std::string failure;
};

}  // namespace tutti::abi::scripted
