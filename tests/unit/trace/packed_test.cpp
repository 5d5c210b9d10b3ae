#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "observe/traces/replayable/packed/packer.hpp"
#include "observe/traces/replayable/packed/print.hpp"
#include "observe/traces/replayable/trace.hpp"

namespace tutti::trace {
namespace {

constexpr kernel::Rank packed_ranks = 3;

struct Sample {
  std::string bytes;
  std::string text;
};

// Whole numbers of up to 13 bits lose nothing.
Sample random_sample(int actions) {
  Sample sample{.text = "tutti-trace 2\nranks 3\n"};
  Packer packer(packed_ranks, [&](std::string_view bytes) { sample.bytes += bytes; });
  std::mt19937 random(1);
  std::array<std::string, packed_ranks> texts;
  for (int action = 0; action < actions; ++action) {
    const kernel::Rank rank = random() % packed_ranks;
    const int number = 1 + random() % 8000;
    if (random() % 2 == 0) {
      packer.add(rank, fmt::format("sleep {}", number));
      texts[rank] += fmt::format("{} sleep {}\n", rank, number);
    } else {
      packer.add_burst(rank, {number / 4.0, 2, 1.0 * number});
      texts[rank] += fmt::format("{} burst {:.5g} 2 {}\n", rank, number / 4.0, number);
    }
  }
  packer.finish();
  sample.text += texts[0] + texts[1] + texts[2] + "end\n";
  return sample;
}

std::string saved(std::string_view bytes) {
  std::string path = testing::TempDir() + "packed_test.ti";
  std::ofstream(path) << bytes;
  return path;
}

std::string failure_of(std::string_view bytes) try {
  Trace trace(saved(bytes), 0);
  for (kernel::Rank rank = 0; rank < trace.ranks(); ++rank) {
    while (trace.next(rank)) {
    }
  }
  return "none";
} catch (const InputError& error) {
  return error.what();
}

}  // namespace

TEST(PackedTrace, GivesBackItsLinesAcrossManyBlocks) {
  const Sample sample = random_sample(60'000);
  std::string text;
  int pieces = 0;
  print(saved(sample.bytes), std::nullopt, [&](std::string_view piece) {
    text += piece;
    ++pieces;
  });
  EXPECT_TRUE(text == sample.text);
  EXPECT_GT(pieces, 2 + packed_ranks);
}

TEST(PackedTrace, IsRefusedWhereverItIsCutOrChanged) {
  const std::string bytes = random_sample(4).bytes;
  EXPECT_EQ(failure_of(bytes), "none");
  for (std::size_t at = bytes.find('\n') + 1; at < bytes.size(); ++at) {
    EXPECT_THAT(failure_of(bytes.substr(0, at)), testing::HasSubstr("cut short")) << at;
    std::string changed = bytes;
    changed[at] = static_cast<char>(~changed[at]);
    EXPECT_THAT(failure_of(changed), testing::HasSubstr("damaged in the block at byte")) << at;
  }
}

}  // namespace tutti::trace
