// On the rig's crossbar, a transfer of n bytes takes 2 + n/1000 µs.

#include "exec/run.hpp"

#include <gtest/gtest.h>

#include "../kernel/rig.hpp"

namespace tutti::exec {
namespace {

using coll::Area;
using coll::Buffer;
using coll::Peers;
using coll::Schedule;
using kernel::Rank;

// Runs one schedule on each rank.
class World final : Members, Locator {
 public:
  explicit World(int ranks)
      : platform_(ranks),
        hosts_(platform_.first_hosts(ranks)),
        rig_(ranks, {}, {}),
        executor_(rig_, this, chooser_, platform_, hosts_),
        truncations_(ranks) {}

  // Gives the microseconds that it took. Without `operands` there are no data.
  double play(const std::function<Schedule(Peers)>& schedule_of,
              std::span<const Operands> operands = {}) {
    EXPECT_TRUE(rig_.run([&](kernel::Port& port, Rank rank) {
      const coll::Call call{.peers = {static_cast<int>(hosts_.size()), rank}, .commutative = false};
      Run run(executor_, call, schedule_of(call.peers), {this},
              operands.empty() ? nullptr : &operands[rank]);
      finish(port, run.start());
      truncations_[rank] = run.truncation();
    }));
    return rig_.microseconds();
  }

  Truncation truncation(Rank rank) const { return truncations_[rank].value_or(Truncation{}); }

 private:
  Rank world_rank(int rank) const override { return rank; }
  std::byte* locate(kernel::Address address) const override {
    return reinterpret_cast<std::byte*>(address);
  }

  kernel::Crossbar platform_;
  std::vector<machine::HostId> hosts_;
  coll::Chooser chooser_{"auto"};
  kernel::Rig rig_;
  Executor executor_;
  std::vector<std::optional<Truncation>> truncations_;
};

// Neither commutative nor associative.
class Subtract final : public coll::Reducer {
  void apply(const std::byte* in, std::byte* inout, std::int64_t count) const override {
    for (std::int64_t i = 0; i < count; ++i)
      inout[i] = static_cast<std::byte>(static_cast<int>(in[i]) - static_cast<int>(inout[i]));
  }
};

kernel::Address address_of(void* data) {
  return reinterpret_cast<kernel::Address>(data);
}

Schedule ring(Peers peers) {
  const Buffer block{Area::output, 0, 5000};
  for (int step = 1; step < peers.size(); ++step)
    co_yield coll::exchange(send(block, peers.ahead(1)), receive(block, peers.behind(1)));
}

Schedule reduce_to_first(Peers peers) {
  const Buffer own{Area::output, 0, 1};
  if (peers.me() > 0) co_yield send(own, peers[0]);
  const Buffer other = co_yield coll::scratch(1);
  for (int rank = 1; peers.me() == 0 && rank < peers.size(); ++rank) {
    co_yield receive(other, peers[rank]);
    co_yield combine(other, own, coll::Side::right);
  }
}

Schedule swap_ends(Peers peers) {
  const Buffer text{Area::output, 0, 4};
  coll::Pieces ends = text.slice(peers.me() == 0 ? 0 : 3, 1);
  ends += text.slice(peers.me() == 0 ? 3 : 0, 1);
  co_yield (peers.me() == 0 ? send(ends, peers[1]) : receive(ends, peers[0]));
}

Schedule too_long(Peers peers) {
  const Buffer data{Area::output, 0, peers.me() == 1 ? 8 : 3};
  co_yield (peers.me() == 1 ? send(data, peers[0]) : receive(data, peers[1]));
}

}  // namespace

TEST(Runs, RingTakesOneTransferForEachStep) {
  for (const int ranks : {2, 5})
    EXPECT_NEAR(World(ranks).play(ring), (ranks - 1) * (2 + 5), 1e-4);
}

TEST(Runs, OperandOnTheRightStaysThere) {
  const Subtract subtract;
  std::array<std::uint8_t, 3> values{100, 20, 3};
  std::vector<Operands> operands;
  operands.reserve(values.size());
  for (std::uint8_t& value : values)
    operands.push_back({.output = address_of(&value), .reducer = &subtract});
  World(3).play(reduce_to_first, operands);
  EXPECT_EQ(values[0], 100 - 20 - 3);
}

TEST(Runs, PiecesTravelAsOneMessageInTheirOrder) {
  std::string sent = "abcd";
  std::string received = "----";
  const std::array operands{Operands{.output = address_of(sent.data())},
                            Operands{.output = address_of(received.data())}};
  EXPECT_NEAR(World(2).play(swap_ends, operands), 2.002, 1e-4);
  EXPECT_EQ(received, "d--a");
}

TEST(Runs, MessageLongerThanItsReceiveIsReported) {
  World world(2);
  world.play(too_long);
  EXPECT_EQ(world.truncation(0).source, 1);
  EXPECT_EQ(world.truncation(0).sent, 8);
  EXPECT_EQ(world.truncation(0).room, 3);
  EXPECT_EQ(world.truncation(1).sent, 0);
}

}  // namespace tutti::exec
