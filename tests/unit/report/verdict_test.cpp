#include "report/verdict.hpp"

#include <gmock/gmock.h>

namespace tutti::report {
namespace {

TEST(Verdict, AnAbortWithAnyCodeButZeroIsAFailure) {
  EXPECT_EQ(aborted(0, 7).status, 7);
  EXPECT_EQ(aborted(0, -1).status, 255);
  EXPECT_EQ(aborted(0, 256).status, 1);
  EXPECT_EQ(aborted(0, 0).status, 0);
}

TEST(Verdict, ALostFileFailsARunThatHadFinished) {
  const Verdict verdict = with_failure({}, "the disk is full");
  EXPECT_EQ(verdict.status, status::bad_input);
  EXPECT_THAT(verdict.explanation, testing::HasSubstr("the disk is full"));
}

}  // namespace
}  // namespace tutti::report
