#include <gmock/gmock.h>

#include <memory>

#include "tools/overlay/journal.hpp"

namespace tutti::overlay {
namespace {

TEST(MarkTable, APathThatIsSetApartMarksOnlyItselfAndItsFolder) {
  const auto table = std::make_unique<MarkTable>();
  table->set_apart("/a/b/c", own);
  EXPECT_EQ(table->marks(hash_of("/c", hash_of("/a/b"))), own);
  EXPECT_EQ(table->marks(hash_of("/a/b")), differs_inside);
  EXPECT_EQ(table->marks(hash_of("/a")), 0);
  EXPECT_EQ(table->marks(hash_of("/a/b/d")), 0);
}

}  // namespace
}  // namespace tutti::overlay
