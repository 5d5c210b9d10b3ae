#include "model/native.hpp"

#include <gmock/gmock.h>

namespace tutti::model {
namespace {

using testing::Contains;
using testing::Pair;

TEST(NativeModel, ListsEachParameterInItsUnit) {
  const Listing listed = describe({.eager_limit = 1000, .progress = 1, .wire_overhead = 0.25});
  EXPECT_LT(listed.size(), parameters().size());
  EXPECT_EQ(describe({.gpu = "H100"}).size(), parameters().size());
  EXPECT_THAT(listed, Contains(Pair("eager_limit", "1000B")));
  EXPECT_THAT(listed, Contains(Pair("wire_overhead", "25%")));
  EXPECT_THAT(listed, Contains(Pair("progress", "background")));
}

TEST(NativeModel, APollAlwaysTakesSomeTime) {
  EXPECT_EQ(model_of({.poll_cost = 0}).protocol.poll_cost, sim::nanosecond);
}

}  // namespace
}  // namespace tutti::model
