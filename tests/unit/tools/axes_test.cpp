#include "tools/sweep/axes.hpp"

#include <gmock/gmock.h>

#include "base/input_error.hpp"

namespace tutti::tools {
namespace {

using testing::ElementsAre;

TEST(SweepAxes, CommasWithinAValueDoNotSplitIt) {
  scenario::Options shared;
  const std::vector<Axis> axes = axes_of({.settings = {"network.sides=[4,4],[8,2]"},
                                          .algorithms = {"bcast=knomial,k=4,chain", "bcast=chain"}},
                                         shared);
  ASSERT_EQ(axes.size(), 2);
  EXPECT_THAT(axes[0].values, ElementsAre("4,4", "8,2"));
  EXPECT_THAT(axes[1].values, ElementsAre("knomial,k=4", "chain"));
  EXPECT_THROW(axes_of({.settings = {"network.sides=[4,4"}}, shared), InputError);
}

}  // namespace
}  // namespace tutti::tools
