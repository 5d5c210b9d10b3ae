#include "api/mpi/misuse/claims.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <map>
#include <random>

namespace tutti::mpi {
namespace {

using ByteSet = std::bitset<1024>;

struct RandomUse {
  explicit RandomUse(std::mt19937& random) : use{random() % 3 == 0, random() % 3 == 0} {
    const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % limit); };
    const Pattern pattern{below(400), 1 + below(2 << below(7)), 1 + below(4), below(100)};
    footprint = Footprint(0, pattern);
    for (std::int64_t item = 0; item < pattern.count; ++item) {
      for (std::int64_t byte = 0; byte < pattern.bytes; ++byte)
        bytes.set(pattern.offset + item * pattern.stride + byte);
    }
    repeats = static_cast<std::int64_t>(bytes.count()) < pattern.total_bytes();
  }

  Use use;
  Footprint footprint;
  ByteSet bytes;
  bool repeats = false;
};

TEST(Claims, ConflictExactlyWhereSetsOfBytesDo) {
  std::mt19937 random(1);
  Claims claims;
  std::map<Claims::Holder, RandomUse> held;
  for (int step = 0; step < 3000; ++step) {
    const Claims::Holder holder = random() % 8;
    claims.release(holder);
    held.erase(holder);

    const RandomUse next(random);
    ASSERT_EQ(next.footprint.repeats(), next.repeats);
    bool conflicts = false;
    for (const auto& [other_holder, other] : held) {
      const bool meet = (other.bytes & next.bytes).any();
      ASSERT_EQ(next.footprint.overlaps(other.footprint), meet);
      conflicts = conflicts || (meet && next.use.conflicts_with(other.use));
    }
    ASSERT_EQ(claims.conflict(next.footprint, next.use).has_value(), conflicts);
    claims.add(holder, next.footprint, next.use, {});
    held.emplace(holder, next);
  }
}

}  // namespace
}  // namespace tutti::mpi
