#include "base/input_error.hpp"

#include <gtest/gtest.h>

namespace tutti {

TEST(OfferChoices, PointsAtANearMiss) {
  EXPECT_EQ(offer_choices("Rnig", {"ring", "tree"}),
            "did you mean 'ring'? Choose from: ring, tree");
}

TEST(OfferChoices, OnlyListsWhenNothingIsNear) {
  EXPECT_EQ(offer_choices("hypercube", {"ring", "tree"}), "choose from: ring, tree");
  EXPECT_EQ(offer_choices("-q", {"-n", "--quiet"}), "choose from: -n, --quiet");
}

}  // namespace tutti
