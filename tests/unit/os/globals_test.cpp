#include "os/fibers/modules/globals.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <map>
#include <random>

#include "base/input_error.hpp"
#include "os/fibers/modules/first_values.hpp"

namespace tutti::os {
namespace {

constexpr std::uint64_t segment = 0x1800'0000'0000;

class GlobalsOfSize : public testing::TestWithParam<std::uint64_t> {
 protected:
  void SetUp() override { ASSERT_TRUE(map_pages(segment, GetParam() + page_size)); }
  void TearDown() override { munmap(at_address(segment), GetParam() + page_size); }

  Range range_{segment + 24, GetParam()};
};

// The oracle is one map of changed bytes for each rank.
TEST_P(GlobalsOfSize, EachRankSeesOnlyItsOwnChanges) {
  constexpr int ranks = 5;
  constexpr std::byte first_value{7};
  *at_address(range_.begin) = first_value;
  Globals globals(ranks);
  FirstValues values;
  values.add(globals.add(Variables{range_, 1, true}));
  std::vector<std::map<std::uint64_t, std::byte>> expected(ranks, {{range_.begin, first_value}});
  for (int rank = 0; rank < ranks; ++rank) {
    globals.bring_in(rank);
    values.write(rank, 0);
  }

  std::mt19937 random(1);
  for (int step = 0; step < 1000; ++step) {
    const int running = static_cast<int>(random() % ranks);
    const int other = static_cast<int>(random() % ranks);
    const std::uint64_t address = range_.begin + (range_.size - 1) * (random() % 9) / 8;
    globals.bring_in(running);
    ASSERT_EQ(*at_address(address), expected[running][address]);
    ASSERT_EQ(*globals.locate(other, address), expected[other][address]);
    *at_address(address) = expected[running][address] = static_cast<std::byte>(random());
    *globals.locate(other, address) = expected[other][address] = static_cast<std::byte>(random());
  }
}

INSTANTIATE_TEST_SUITE_P(CopiedAndMoved, GlobalsOfSize, testing::Values(1, 5000, 300'000, 9 << 20));

TEST(Globals, LeavesOtherAddressesAlone) {
  int variable = 0;
  int other = 0;
  Globals globals(2);
  globals.add(Variables{{address_of(&variable), sizeof variable}});
  EXPECT_EQ(address_of(globals.locate(1, address_of(&other))), address_of(&other));
}

TEST(Globals, RefusesRanksThatCannotFit) {
  EXPECT_THROW(Globals(1 << 20).add(Variables{{segment, std::uint64_t{1} << 40}}), InputError);
}

}  // namespace
}  // namespace tutti::os
