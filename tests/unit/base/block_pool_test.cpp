#include "base/block_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <span>

namespace tutti {

TEST(BlockPool, LiveBlocksNeverOverlap) {
  std::mt19937 random(1);
  BlockPool pool;
  std::vector<std::span<std::byte>> live(64);
  for (int step = 0; step < 3000; ++step) {
    const std::size_t slot = random() % live.size();
    std::span<std::byte>& block = live[slot];
    const auto mark = static_cast<std::byte>(slot);
    ASSERT_EQ(std::count(block.begin(), block.end(), mark), block.size());
    if (block.data()) pool.release(block.data(), block.size());
    const std::size_t bytes = random() % (std::size_t{2} << random() % 17);
    block = {pool.acquire(bytes), bytes};
    std::fill(block.begin(), block.end(), mark);
  }
  for (const std::span<std::byte> block : live)
    pool.release(block.data(), block.size());
}

TEST(BlockPool, ReusesAReleasedBlock) {
  BlockPool pool;
  std::byte* block = pool.acquire(1000);
  pool.release(block, 1000);
  EXPECT_EQ(pool.acquire(1010), block);
}

}  // namespace tutti
