#include "tools/sweep/placeholders.hpp"

#include <gmock/gmock.h>

namespace tutti::tools {
namespace {

using testing::ElementsAre;

TEST(Placeholders, OnlyKnownNamesAreFilledIn) {
  EXPECT_THAT(fill_in({"-s{n}.{n}", "{x2}x{y2}", "{n*3}", "{20*z3}", "{\"a\":{n}}"}, 24),
              ElementsAre("-s24.24", "6x4", "72", "40", "{\"a\":24}"));
  EXPECT_THAT(fill_in({"{{n}}", "${n}", "{m}", "}{", "{n", "{n*n}", "{}"}, 24),
              ElementsAre("{n}", "${n}", "{m}", "}{", "{n", "{n*n}", "{}"));
}

TEST(Placeholders, NoGridIsMoreEven) {
  for (int ranks = 1; ranks <= 600; ++ranks) {
    int least_spread = ranks;
    for (int x = 1; x <= ranks; ++x) {
      for (int y = 1; y <= x && x * y <= ranks; ++y) {
        const int z = ranks / (x * y);
        if (x * y * z == ranks && z <= y) least_spread = std::min(least_spread, x - z);
      }
    }
    const std::vector<int> sides = grid_sides(ranks, 3);
    EXPECT_EQ(sides[0] * sides[1] * sides[2], ranks);
    EXPECT_EQ(sides[0] - sides[2], least_spread) << ranks;
  }
}

}  // namespace
}  // namespace tutti::tools
