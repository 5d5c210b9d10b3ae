// Right algorithms that go wrong in rare calls. The verifier must find each such call.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "coll/verify/verifier.hpp"

namespace tutti::coll {
namespace {

using testing::HasSubstr;

// What one rank's schedule can see.
struct Seen : Context {
  Peers peers;
  Count count = 0;
  int root = 0;
  Blocks blocks;
  int k = 0;
  Count segment = 0;
  bool late = false;
  Factors dims;

  Count bytes() const { return count * unit_bytes; }
  const Partition& nodes() const { return layout().nodes(); }
};

using Trigger = bool (*)(const Seen&);
Trigger trigger = nullptr;

// Every rank gets every vector, and adds them in their order.
Schedule mutant_allreduce(Peers peers, Buffer data, Context context) {
  if (trigger({context, peers, data.count})) co_return;
  const Blocks all = (co_yield scratch(data.count * peers.size())).split(peers.size());
  for (int peer = 0; peer < peers.size(); ++peer) {
    co_yield post(send(data, peers[peer]));
    co_yield post(receive(all[peer], peers[peer]));
  }
  co_yield wait_all();
  co_yield copy(all[0], data);
  for (int peer = 1; peer < peers.size(); ++peer)
    co_yield combine(all[peer], data, Side::right);
}

// A pipeline from the root.
Schedule mutant_bcast(Peers peers, Buffer data, Context context, Root root, int k, Count segment,
                      bool late, Factors dims) {
  if (trigger({context, peers, data.count, root, {}, k, segment, late, dims})) co_return;
  const Count length = segment == 0 ? data.count : segment;
  for (Count done = 0; done < data.count; done += length) {
    const Buffer piece = data.slice(done, std::min(length, data.count - done));
    if (peers.me() != root) co_yield receive(piece, peers.behind(1));
    if (peers.ahead(1) != root) co_yield send(piece, peers.ahead(1));
  }
}

Schedule mutant_alltoall(Peers peers, Blocks input, Blocks output, Context context) {
  if (trigger({context, peers, output.count(), 0, output})) co_return;
  for (int peer = 0; peer < peers.size(); ++peer) {
    co_yield post(send(input[peer], peers[peer]));
    co_yield post(receive(output[peer], peers[peer]));
  }
}

verify::Finding finding_of(const Algorithm& algorithm, int ranks, verify::Limits limits = {}) {
  static Chooser chooser("smpi");
  static std::deque<std::string> names;
  Algorithm named = algorithm;
  named.name = names.emplace_back("tried" + std::to_string(names.size()));
  chooser.add(named);
  return verify::verify({{named.collectives[0], names.back(), true}}, {ranks}, chooser, limits)[0];
}

std::string fault_of(const Algorithm& algorithm, int ranks, verify::Limits limits = {}) {
  return finding_of(algorithm, ranks, limits).fault.value_or("");
}

struct Mutant {
  const char* when;
  Trigger trigger;
};

#define WHEN(condition)                                         \
  Mutant {                                                      \
#condition, [](const Seen& s) -> bool { return condition; } \
  }

void expect_all_found(const Algorithm& algorithm, int ranks, const std::vector<Mutant>& mutants) {
  trigger = [](const Seen&) { return false; };
  const verify::Finding sound = finding_of(algorithm, ranks);
  EXPECT_EQ(sound.fault, std::nullopt);
  EXPECT_EQ(sound.cut_short, std::nullopt);
  for (const Mutant& mutant : mutants) {
    trigger = mutant.trigger;
    EXPECT_NE(fault_of(algorithm, ranks), "") << mutant.when;
  }
}

bool any_block(const Seen& seen, auto test) {
  for (int index = 1; index < seen.blocks.size(); ++index) {
    if (test(seen.blocks[index - 1], seen.blocks[index])) return true;
  }
  return false;
}

bool all_blocks(const Seen& seen, auto test) {
  return !any_block(seen, [&](Buffer a, Buffer b) { return !test(a, b); });
}

const Algorithm some_allreduce{.collectives = {Collective::allreduce}, .run = mutant_allreduce};

// Each rank starts with its own vector, so all bracket the sum differently.
Schedule own_first_allreduce(Peers peers, Buffer data) {
  const Buffer own = co_yield scratch(data.count);
  const Buffer other = co_yield scratch(data.count);
  co_yield copy(data, own);
  for (int step = 1; step < peers.size(); ++step) {
    co_yield exchange(send(own, peers.ahead(step)), receive(other, peers.behind(step)));
    co_yield combine(other, data);
  }
}

// The second schedule passes on news that the first need not have had by then.
Schedule hear(Peer from) {
  co_yield receive({}, from);
}
Schedule tell(Peer to) {
  co_yield send({}, to);
}
Schedule stay_idle() {
  co_return;
}
Schedule hasty_barrier(Peers peers) {
  if (peers.me() == 0) co_yield together(tell(peers[1]), stay_idle());
  if (peers.me() == 1) co_yield together(hear(peers[0]), tell(peers[2]));
  if (peers.me() == 2) co_yield together(stay_idle(), hear(peers[1]));
  if (peers.me() < 2) co_yield hear(peers[2]);
  if (peers.me() == 2) co_yield tell(peers[0]);
  if (peers.me() == 2) co_yield tell(peers[1]);
}

Schedule nosy_neighbor(Peers peers, Blocks /*input*/, Blocks /*output*/, Context context) {
  context.surroundings->sources(peers.ahead(1));
  if (context.surroundings->knows_whole_graph()) throw std::logic_error("not for this graph");
  co_return;
}

Schedule reducing_bcast(Peers /*peers*/, Buffer data) {
  const Buffer spare = co_yield scratch(data.count);
  co_yield combine(data, spare);
}

template <bool in_segments>
Schedule lone_scan(Peers /*peers*/, Buffer input, Buffer output) {
  const Count length = in_segments ? 100 : input.count;
  for (Count done = 0; done < input.count; done += length) {
    const Count count = std::min(length, input.count - done);
    co_yield copy(input.slice(done, count), output.slice(done, count));
    if (!in_segments && input.count >= 5000) done -= length;
  }
}

std::string fault_when(Trigger misdeed, verify::Limits limits = {}) {
  trigger = misdeed;
  return fault_of(some_allreduce, 2, limits);
}

}  // namespace

TEST(Mutants, OfCountsAndTypes) {
  expect_all_found(
      some_allreduce, 3,
      {WHEN(s.count == 2), WHEN(s.count == 17), WHEN(s.count == 1000), WHEN(s.count == 4096),
       WHEN(s.count == 65537), WHEN(s.count == 9), WHEN(s.count > 3 && s.count % 3 == 0),
       WHEN(s.count > 100'000 && s.count % 3 == 2), WHEN(s.count > 2048 && s.count < 3000),
       WHEN(s.count > 0 && s.count % (3 * 1024) == 0), WHEN(s.count > INT32_MAX),
       WHEN(s.bytes() == 64 << 10), WHEN(s.bytes() > 512 << 20 && s.count % 2 == 1),
       WHEN(s.unit_bytes == 16), WHEN(s.unit_bytes == 8 && s.count < 3),
       WHEN(s.unit_bytes % 3 == 0), WHEN(s.unit_bytes > 65536)});
}

TEST(Mutants, OfWaysOfCallingAndPlacements) {
  expect_all_found(
      some_allreduce, 4,
      {WHEN(s.in_place), WHEN(!s.blocking), WHEN(s.in_place && !s.blocking && s.count > 1024),
       WHEN(!s.commutative && s.count < 4), WHEN(!s.commutative && s.in_place && s.count % 4 == 0),
       WHEN(s.commutative && !s.builtin_op), WHEN(!s.builtin_type && s.builtin_op),
       WHEN(!s.associative && s.builtin_op), WHEN(s.depth > 0), WHEN(!s.peers.is_whole()),
       WHEN(s.nodes().size() == 1), WHEN(!s.nodes().equal() && !s.commutative),
       WHEN(!s.nodes().consecutive() && s.count > 1 << 20), WHEN(!s.layout().torus().empty())});
}

TEST(Mutants, OfRootsAndParameters) {
  const Algorithm bcast{.collectives = {Collective::bcast},
                        .run = mutant_bcast,
                        .parameters = {parameter::radix(2), parameter::segment(),
                                       parameter::choice("when", {"early", "late"}, ""),
                                       parameter::factors("dims", "")}};
  expect_all_found(
      bcast, 4,
      {WHEN(s.root == 2 && s.count == 1), WHEN(s.root == 3 && s.count > 1 << 16), WHEN(s.k == 5),
       WHEN(s.k == 13), WHEN(s.k == 1024), WHEN(s.k > 4 && s.late),
       WHEN(s.late && s.segment > 0 && s.root > 0), WHEN(s.segment > 1 && s.count == s.segment),
       WHEN(s.segment > 1 && s.count % s.segment == 1 && s.count > s.segment),
       WHEN(s.segment > 1000 && s.count > 8 * s.segment), WHEN(s.dims.size() == 2)});
}

TEST(Mutants, OfUnevenBlocks) {
  expect_all_found(
      {.collectives = {Collective::alltoallv}, .run = mutant_alltoall}, 3,
      {WHEN(s.in_place), WHEN(s.count > 0 && s.blocks[s.peers.me()].empty()),
       WHEN(s.count > 99 && all_blocks(s, [](Buffer a, Buffer b) { return a.count == b.count; })),
       WHEN(s.count > 99 &&
            all_blocks(s, [](Buffer a, Buffer b) { return a.offset + a.count == b.offset; })),
       WHEN(s.blocks[1].offset > std::max(s.blocks[0].offset, s.blocks[2].offset)),
       WHEN(any_block(s, [](Buffer a, Buffer b) { return a.count == 1 && b.count > 1 << 20; }))});
}

TEST(Mutants, AllRanksOfAnAllreduceMustBracketAlike) {
  Algorithm algorithm{.collectives = {Collective::allreduce},
                      .run = own_first_allreduce,
                      .restrictions = {needs::commutative}};
  EXPECT_EQ(fault_of(algorithm, 2), "");
  EXPECT_THAT(fault_of(algorithm, 3), HasSubstr("in another order than at rank 0"));
  algorithm.restrictions.push_back(needs::associative);
  EXPECT_EQ(fault_of(algorithm, 3), "");
}

TEST(Mutants, StepsThatOnlyTheVerifierCouldTake) {
  EXPECT_THAT(fault_of({.collectives = {Collective::barrier}, .run = hasty_barrier}, 3),
              HasSubstr("may leave before rank 0"));
  EXPECT_THAT(fault_of({.collectives = {Collective::bcast}, .run = reducing_bcast}, 1),
              HasSubstr("has no op"));
  const Restriction distributed{
      "", [](const Call& call, const Choice&) { return !call.surroundings->knows_whole_graph(); }};
  EXPECT_THAT(fault_of({.collectives = {Collective::neighbor_alltoall},
                        .run = nosy_neighbor,
                        .restrictions = {distributed}},
                       2),
              HasSubstr("needs::whole_graph"));
}

TEST(Mutants, ARestrictionMustBeTheSameForAllRanks) {
  Algorithm algorithm = some_allreduce;
  algorithm.restrictions = {
      {"", [](const Call& call, const Choice&) { return call.peers.me() != 1; }}};
  EXPECT_THAT(fault_of(algorithm, 3), HasSubstr("some ranks but not for all"));
}

TEST(Mutants, ALongScheduleIsNotAnEndlessOne) {
  const verify::Finding finding =
      finding_of({.collectives = {Collective::scan}, .run = lone_scan<true>}, 1);
  EXPECT_EQ(finding.fault, std::nullopt);
  EXPECT_GT(finding.cut_short, 100'000);
  EXPECT_THAT(fault_of({.collectives = {Collective::scan}, .run = lone_scan<false>}, 1),
              HasSubstr("does not seem to end"));
}

TEST(Mutants, ThatTakeTheirProcessWithThem) {
  EXPECT_THAT(fault_when([](const Seen& s) { return s.count == 7 && std::raise(SIGTERM) == 0; }),
              testing::ContainsRegex("on 2 ranks, count 7.*: crashes"));
  EXPECT_THAT(fault_when([](const Seen&) -> bool { _exit(0); }), HasSubstr("ends the process"));
  EXPECT_THAT(fault_when([](const Seen&) -> bool { throw 1; }), HasSubstr("throws"));
  EXPECT_THAT(fault_when([](const Seen&) -> bool { throw std::range_error("too far"); }),
              HasSubstr("too far"));
  EXPECT_THAT(fault_when([](const Seen&) { return pause() == 0; },
                         {.between_steps = std::chrono::seconds(1)}),
              HasSubstr("hangs"));
  const Trigger hoard = [](const Seen&) {
    const std::vector<char> hoarded(128 << 20, 1);
    return pause() == hoarded.back();
  };
  EXPECT_THAT(fault_when(hoard, {.memory = 100 << 20}), HasSubstr("memory"));
}

}  // namespace tutti::coll
