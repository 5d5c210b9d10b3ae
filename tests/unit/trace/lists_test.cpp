#include "observe/traces/replayable/lists.hpp"

#include <gtest/gtest.h>

#include "base/input_error.hpp"

namespace tutti::trace {

using Numbers = std::vector<std::int64_t>;

TEST(Lists, ProgressionsAreShort) {
  EXPECT_EQ(write_list(Numbers{7, 0, 4, 8, 12, 5, 5, 5}), "7,0-12/4,5x3");
  EXPECT_EQ(write_list(Numbers{3, 2, 1, 0, -1}), "3-0,none");
}

TEST(Lists, EveryShortListIsReadAsItWasWritten) {
  constexpr int values = 5;  // -1 to 3
  for (int code = 0; code < values * values * values * values * values; ++code) {
    Numbers numbers;
    for (int rest = code; rest > 0; rest /= values)
      numbers.push_back(rest % values - 1);
    ASSERT_EQ(read_list(write_list(numbers), "rank", 3, 5, true), numbers);
  }
}

TEST(Lists, BadOnesAreRefused) {
  for (const char* word : {"10", "0-10", "1x0", "1x6", "0-4/0", "none", "a"})
    EXPECT_THROW(read_list(word, "rank", 9, 5), InputError) << word;
}

}  // namespace tutti::trace
