// On the rig's crossbar, a transfer of n bytes takes 2 + n/1000 µs.

#include <gmock/gmock.h>

#include "rig.hpp"

namespace tutti::kernel {
namespace {

using sim::microsecond;
using testing::ElementsAre;

constexpr double rounding = 1e-4;
constexpr std::uint64_t eager_limit = 10'000;

Protocol native(const TransportRules& rules = {}) {
  return {.eager_limit = eager_limit,
          .poll_cost = microsecond,
          .skips_spins = true,
          .transport = rules};
}

Send bytes_to(Rank to, std::uint64_t bytes, Rank from = 0) {
  return {.to = to, .envelope = {.source = from}, .data = {.bytes = bytes}};
}

Outcome receive_from(Port& port, std::int32_t source) {
  const RequestId id = port.post(Receive{.envelope = {.source = source}});
  Outcome outcome;
  port.finish({&id, 1}, {&outcome, 1});
  return outcome;
}

// In µs.
struct Delays {
  int before_receive = 0;
  int between_send_and_wait = 0;
};

// When the sender and the receiver end.
std::array<double, 2> ends_of(const Protocol& protocol, const Send& send, Delays delays = {}) {
  Rig rig(2, protocol, {});
  std::array<double, 2> ends{};
  EXPECT_TRUE(rig.run([&](Port& port, Rank rank) {
    if (rank == 0) {
      const RequestId id = port.post(send);
      port.sleep(delays.between_send_and_wait * microsecond);
      finish(port, id);
    } else {
      port.sleep(delays.before_receive * microsecond);
      receive_from(port, 0);
    }
    ends.at(rank) = sim::to_seconds(rig.kernel().clock_of(rank)) * 1e6;
  }));
  return ends;
}

auto are_at(double sender, double receiver) {
  return ElementsAre(testing::DoubleNear(sender, rounding),
                     testing::DoubleNear(receiver, rounding));
}

// Rank 1 sends first, and its message arrives at 11 µs. Rank 2's leaves at 1 µs and arrives at 3.
std::vector<int> sources_of_two_wildcards(const Protocol& protocol, int delay) {
  Rig rig(3, protocol, {});
  std::vector<int> sources;
  EXPECT_TRUE(rig.run([&](Port& port, Rank rank) {
    port.sleep((rank == 0 ? delay : rank - 1) * microsecond);
    if (rank > 0) return finish(port, port.post(bytes_to(0, rank == 1 ? 9000 : 0, rank)));
    sources.push_back(receive_from(port, any_source).source);
    sources.push_back(receive_from(port, any_source).source);
  }));
  return sources;
}

}  // namespace

TEST(Eager, MessageLeavesBeforeItsReceiveIsPosted) {
  EXPECT_THAT(ends_of(native(), bytes_to(1, 5000)), are_at(0, 2 + 5));
  EXPECT_THAT(ends_of(native(), bytes_to(1, 5000), {.before_receive = 4}), are_at(0, 2 + 5));
  EXPECT_THAT(ends_of(native(), bytes_to(1, 5000), {.before_receive = 50}), are_at(0, 50));
}

TEST(Eager, ShortSynchronousSendWaitsForItsReceiveWithoutAHandshake) {
  Send send = bytes_to(1, 5000);
  send.mode = SendMode::synchronous;
  EXPECT_THAT(ends_of(native(), send), are_at(2 + 5, 2 + 5));
  EXPECT_THAT(ends_of(native(), send, {.before_receive = 50}), are_at(50, 50));
}

TEST(Eager, ReceiverPaysForTheCopyThatARendezvousSaves) {
  Protocol protocol = native();
  protocol.call_costs = {{.start_send = {{0, 1e-6}}, .receive = {{0, 3e-6}}}};
  EXPECT_THAT(ends_of(protocol, bytes_to(1, 5000)), are_at(1, 1 + 2 + 5 + 3));
  EXPECT_THAT(ends_of(protocol, bytes_to(1, 100'000)), are_at(1 + 3 * 2 + 100, 1 + 3 * 2 + 100));
}

TEST(Rendezvous, TakesThreeLatenciesFromTheEagerLimitOn) {
  EXPECT_THAT(ends_of(native(), bytes_to(1, eager_limit - 1)), are_at(0, 2 + 9.999));
  EXPECT_THAT(ends_of(native(), bytes_to(1, eager_limit)), are_at(3 * 2 + 10, 3 * 2 + 10));
}

TEST(Rendezvous, OnlyTheFirstFragmentLeavesBeforeTheReceive) {
  const double end = 50 + 2 * 2 + (100 - 8);
  EXPECT_THAT(
      ends_of(native({.first_fragment = 8000}), bytes_to(1, 100'000), {.before_receive = 50}),
      are_at(end, end));
}

TEST(Rendezvous, DataWaitForTheSenderToCallMpiUnlessProgressIsInTheBackground) {
  const Send send = bytes_to(1, 100'000);
  const Delays away{.between_send_and_wait = 500};
  EXPECT_THAT(ends_of(native(), send, away), are_at(500 + 2 + 100, 500 + 2 + 100));
  EXPECT_THAT(ends_of(native({.background_progress = true}), send, away), are_at(500, 3 * 2 + 100));
}

TEST(Rendezvous, SendThatNobodyReceivesIsADeadlock) {
  Rig rig(2, native(), {});
  EXPECT_FALSE(rig.run([](Port& port, Rank rank) {
    if (rank == 0) finish(port, port.post(bytes_to(1, 100'000)));
  }));
  EXPECT_NEAR(rig.microseconds(), 2, rounding);
}

TEST(OrderOfArrival, WildcardTakesWhatArrivedFirstWheneverItIsPosted) {
  for (const int delay : {0, 2, 5, 100})
    EXPECT_THAT(sources_of_two_wildcards(native(), delay), ElementsAre(2, 1)) << delay;
}

TEST(OrderOfArrival, SingleTransfersMatchInTheOrderOfSending) {
  for (const int delay : {0, 2, 5, 100}) {
    EXPECT_THAT(sources_of_two_wildcards({.eager_limit = eager_limit}, delay), ElementsAre(1, 2))
        << delay;
  }
}

TEST(OrderOfArrival, ShortMessageDoesNotOvertakeALongOneOfItsSender) {
  Rig rig(2, native(), {});
  EXPECT_TRUE(rig.run([](Port& port, Rank rank) {
    for (const std::uint64_t bytes : {9000, 1}) {
      if (rank == 0)
        finish(port, port.post(bytes_to(1, bytes)));
      else
        EXPECT_EQ(receive_from(port, any_source).bytes, bytes);
    }
  }));
}

TEST(OrderOfArrival, CopyDoesNotOvertakeARanksMessageToItself) {
  for (const bool probes_first : {false, true}) {
    Rig rig(1, native(), {});
    EXPECT_TRUE(rig.run([&](Port& port, Rank) {
      if (probes_first) port.test_probe({});
      port.release(port.post(bytes_to(0, 9000)));
      port.release(port.post(Send{.data = {.bytes = 1}, .instant = true}));
      EXPECT_EQ(receive_from(port, any_source).bytes, 9000);
      EXPECT_EQ(receive_from(port, any_source).bytes, 1);
    }));
  }
}

TEST(OrderOfArrival, FirstPollAfterTheArrivalSeesTheMessage) {
  Rig rig(2, native(), {});
  EXPECT_TRUE(rig.run([&](Port& port, Rank rank) {
    if (rank == 0) return finish(port, port.post(bytes_to(1, 5500)));
    while (!port.test_probe({})) {
    }
    EXPECT_DOUBLE_EQ(rig.microseconds(), 8);  // it arrives at 7.5
  }));
}

TEST(OrderOfArrival, CancelledSendIsNeverSeenAndLeavesNothingBehind) {
  for (const std::uint64_t bytes : {5000, 100'000}) {
    for (const int delay : {0, 2, 50}) {
      Rig rig(2, native(), {});
      EXPECT_TRUE(rig.run([&](Port& port, Rank rank) {
        if (rank == 1) {
          port.test_probe({.tag = 1});
          port.sleep(100 * microsecond);
          EXPECT_FALSE(port.test_probe({}));
          return;
        }
        const RequestId id = port.post(bytes_to(1, bytes));
        port.sleep(delay * microsecond);
        port.cancel(id);
        finish(port, id);
      }));
      EXPECT_THAT(rig.kernel().loose_ends(), testing::IsEmpty()) << bytes << ' ' << delay;
    }
  }
}

}  // namespace tutti::kernel
