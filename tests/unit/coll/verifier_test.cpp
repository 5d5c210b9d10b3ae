#include "coll/verify/verifier.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace tutti::coll {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

std::string fault_in(Collective collective, Body body, std::vector<Restriction> restrictions = {},
                     int ranks = 3) {
  Chooser chooser("smpi");
  chooser.add(
      {.collectives = {collective}, .name = "tried", .run = body, .restrictions = restrictions});
  const verify::Finding finding = verify::verify(
      {{.collective = collective, .choice = "tried", .thorough = false}}, {ranks}, chooser)[0];
  EXPECT_TRUE(finding.fault || finding.proved > 0);
  return finding.fault.value_or("");
}

enum class Flaw {
  none,
  stops_early,
  wrong_block,
  blocking_sends,
  short_receive,
  forwards_too_soon,
  overwrites_a_send,
  past_the_end,
  no_such_rank,
  endless,
};

template <Flaw flaw>
Schedule flawed_ring(Peers peers, Blocks blocks) {
  const int steps = peers.size() - (flaw == Flaw::stops_early ? 2 : 1);
  for (int step = 0; step < steps || flaw == Flaw::endless; ++step) {
    const Buffer out = blocks[peers.behind(flaw == Flaw::wrong_block ? 0 : step)];
    Buffer in = blocks[peers.behind(step + 1)];
    if (flaw == Flaw::short_receive) in.count /= 2;
    if (flaw == Flaw::past_the_end) in.offset += blocks.count();
    const Peer next = flaw == Flaw::no_such_rank ? Peer{0, peers.size()} : peers.ahead(1);

    co_yield post(send(out, next));
    if (flaw == Flaw::blocking_sends) co_yield wait_all();
    if (flaw == Flaw::overwrites_a_send) co_yield copy(in, out);
    co_yield post(receive(in, peers.behind(1)));
    if (flaw != Flaw::forwards_too_soon) co_yield wait_all();
  }
}

enum class Slip { none, twice, left_out, wrong_side, shifted, unwritten };

// Sums along a chain, and hands the total back from its end.
template <Slip slip>
Schedule flawed_chain(Peers peers, Buffer data) {
  const int last = peers.size() - 1;
  const Buffer operand = co_yield scratch(data.count);
  if (slip == Slip::unwritten) co_yield combine(operand, data);
  if (peers.me() > 0) {
    co_yield receive(operand, peers.behind(1));
    if (slip == Slip::shifted && data.count > 1)
      co_yield combine(operand.first(1), data.slice(1, 1));
    if (slip != Slip::left_out)
      co_yield combine(operand, data, slip == Slip::wrong_side ? Side::right : Side::left);
    if (slip == Slip::twice) co_yield combine(operand, data);
  }
  if (peers.me() < last) co_yield send(data, peers.ahead(1));
  if (peers.me() < last) co_yield receive(data, peers.ahead(1));
  if (peers.me() > 0) co_yield send(data, peers.behind(1));
}

Schedule barrier_of_neighbours(Peers peers) {
  co_yield exchange(send({}, peers.ahead(1)), receive({}, peers.behind(1)));
}

Schedule scan_in_its_input(Peers /*peers*/, Buffer input, Buffer output) {
  co_yield copy(input, output);
  co_yield copy(output, input);
}

Schedule fills_the_gaps(Peers /*peers*/, Blocks blocks) {
  const Buffer own = blocks[0];
  if (!own.empty()) co_yield copy(own.first(1), own.slice(own.count, 1));
}

Schedule copies(Buffer from, Buffer to) {
  co_yield copy(from, to);
}

template <bool racing>
Schedule scan_side_by_side(Peers /*peers*/, Buffer input, Buffer output) {
  const Buffer spare = co_yield scratch(input.count);
  co_yield together(copies(input, spare), copies(racing ? spare : input, output));
  co_yield together(copies(spare, output), copies({}, {}));
}

Schedule bcast_from_rank_zero(Peers peers, Buffer data, Root /*root*/) {
  if (peers.me() > 0) co_yield receive(data, peers.behind(1));
  if (peers.me() + 1 < peers.size()) co_yield send(data, peers.ahead(1));
}

}  // namespace

TEST(Verifier, AcceptsRightSchedules) {
  EXPECT_EQ(fault_in(Collective::allgatherv, flawed_ring<Flaw::none>), "");
  EXPECT_EQ(fault_in(Collective::allreduce, flawed_chain<Slip::none>, {}, 70), "");
  EXPECT_EQ(fault_in(Collective::scan, scan_side_by_side<false>, {}, 1), "");
}

TEST(Verifier, FindsDataThatAreMissingOrMisplaced) {
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::stops_early>),
              HasSubstr("rank 0, at the end: unit 0 of output block 1 holds nothing"));
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::wrong_block>),
              HasSubstr("rank 0, step 5: unit 0 of output block 1 holds unit 0 of rank 2"));
  EXPECT_THAT(fault_in(Collective::bcast, bcast_from_rank_zero), HasSubstr("root 1"));
}

TEST(Verifier, FindsADeadlockThatBufferingWouldHide) {
  EXPECT_THAT(
      fault_in(Collective::allgather, flawed_ring<Flaw::blocking_sends>),
      AllOf(HasSubstr("deadlock"), HasSubstr("rank 1, step 2: nothing meets its send to rank 2")));
}

TEST(Verifier, FindsBuffersTouchedInFlight) {
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::forwards_too_soon>),
              HasSubstr("rank 0, step 4: reads unit 0 of output block 2 while a receive"));
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::overwrites_a_send>),
              HasSubstr("rank 0, step 3: writes unit 0 of output block 0 while a send"));
  EXPECT_THAT(fault_in(Collective::scan, scan_side_by_side<true>, {}, 1), HasSubstr("race"));
}

TEST(Verifier, FindsStepsThatCannotBeDone) {
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::short_receive>),
              ContainsRegex("sends 1 units .* expects 0"));
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::past_the_end>),
              HasSubstr("outside"));
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::no_such_rank>),
              HasSubstr("no rank 3"));
  EXPECT_THAT(fault_in(Collective::allgather, flawed_ring<Flaw::endless>, {}, 1),
              HasSubstr("does not seem to end"));
  EXPECT_THAT(fault_in(Collective::scan, scan_in_its_input), HasSubstr("read-only"));
}

TEST(Verifier, FindsWritesBetweenBlocks) {
  EXPECT_THAT(fault_in(Collective::allgatherv, fills_the_gaps, {}, 1),
              HasSubstr("must not be written"));
}

TEST(Verifier, CountsEachContributionOnce) {
  EXPECT_THAT(fault_in(Collective::allreduce, flawed_chain<Slip::twice>),
              HasSubstr("rank 1, step 5: reduces the contribution of rank 0 twice"));
  EXPECT_THAT(fault_in(Collective::allreduce, flawed_chain<Slip::left_out>),
              HasSubstr("lacks the contribution of rank 0"));
  EXPECT_THAT(fault_in(Collective::allreduce, flawed_chain<Slip::shifted>),
              HasSubstr("element 0 with element 1"));
  EXPECT_THAT(fault_in(Collective::allreduce, flawed_chain<Slip::unwritten>),
              HasSubstr("never written"));
}

TEST(Verifier, HoldsAReductionToTheOrderThatItClaims) {
  EXPECT_THAT(fault_in(Collective::allreduce, flawed_chain<Slip::wrong_side>),
              HasSubstr("not reduced in the order of the ranks"));
  EXPECT_EQ(fault_in(Collective::allreduce, flawed_chain<Slip::wrong_side>, {needs::commutative}),
            "");
}

TEST(Verifier, FindsABarrierThatLetsARankOutEarly) {
  EXPECT_EQ(fault_in(Collective::barrier, barrier_of_neighbours, {}, 2), "");
  EXPECT_THAT(fault_in(Collective::barrier, barrier_of_neighbours),
              HasSubstr("rank 0, at the end: it may leave before rank 1 has entered"));
}

}  // namespace tutti::coll
