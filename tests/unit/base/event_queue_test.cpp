#include "base/event_queue.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace tutti::sim {
namespace {

TEST(EventQueue, NothingComesWhenEmpty) {
  EventQueue<int> queue;
  EXPECT_TRUE(queue.empty());
  EXPECT_EQ(queue.next_time(), never);
}

// A multimap keeps equal keys in the order of insertion.
TEST(EventQueue, OrdersByTimeThenByPush) {
  for (const unsigned instants : {1U, 3U, 200U, 100'000U}) {
    std::mt19937 random(instants);
    EventQueue<int> queue;
    std::multimap<Time, int> expected;
    for (int turn = 0; turn < 8000 || !expected.empty(); ++turn) {
      if (turn < 8000 && (expected.empty() || random() % 100 < (turn / 2000 % 2 ? 40U : 70U))) {
        const auto time = static_cast<Time>(random() % instants);
        queue.push(time, turn);
        expected.emplace(time, turn);
        continue;
      }
      ASSERT_EQ(queue.next_time(), expected.begin()->first);
      ASSERT_EQ(queue.pop(), expected.begin()->second);
      expected.erase(expected.begin());
    }
    EXPECT_TRUE(queue.empty());
  }
}

}  // namespace
}  // namespace tutti::sim
