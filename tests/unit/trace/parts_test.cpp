#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "observe/traces/replayable/packed/print.hpp"
#include "observe/traces/replayable/parts/part.hpp"
#include "observe/traces/replayable/trace.hpp"

namespace tutti::trace {

// The files of a run of two ranks that has not finished.
class TraceInParts : public testing::Test {
 protected:
  TraceInParts() { std::ofstream(path) << index.text(); }
  ~TraceInParts() override {
    std::filesystem::remove(path);
    std::filesystem::remove_all(index.folder);
  }

  std::string text() const {
    std::string all;
    print(path, std::nullopt, [&](std::string_view piece) { all += piece; });
    return all;
  }

  const std::string path = fmt::format("{}parts_test_{}.ti", testing::TempDir(), getpid());
  const PartsIndex index{2, 77, PartsIndex::folder_for(path)};
  Part first{index, 0};
  Part second{index, 1};
};

TEST_F(TraceInParts, HasEveryLineAsSoonAsItIsAdded) {
  std::mt19937 random(1);
  std::string expected;
  for (int action = 0; action < 3000; ++action) {
    const std::size_t length = action == 1000 ? 300'000 : random() % 400;
    const std::string line = fmt::format("pcontrol 1 \"{}\"", std::string(length, 'x'));
    second.add(line);
    expected += "1 " + line + "\n";
  }
  second.add_burst(500'000'000);
  const std::uint64_t mark = second.mark();
  second.add("sleep 1");
  second.rewind(mark);
  EXPECT_TRUE(text().ends_with(expected + "1 burst 0.5\nend\n"));
  EXPECT_TRUE(Trace(path, 2).definitions().is_unfinished());
}

TEST_F(TraceInParts, GetsCommonNumbersForSitesAndCommunicators) {
  first.define("site MPI_Send 16 \"\"");
  second.define("site MPI_Recv 32 \"\"");
  second.define("site MPI_Send 16 \"\"");
  first.add("call 1");
  first.add("barrier comm=@ab request=1");
  for (const char* line :
       {"call 1", "barrier request=1 comm=@cd", "call 2", "barrier comm=@ab request=2"})
    second.add(line);
  EXPECT_THAT(text(), testing::EndsWith("0 call 1\n0 barrier comm=4 request=1\n"
                                        "1 call 2\n1 barrier request=1 comm=6\n"
                                        "1 call 1\n1 barrier comm=4 request=2\nend\n"));
}

TEST_F(TraceInParts, IsRefusedWithAPartOfAnotherRunOrOneThatIsCut) {
  const Part stranger({2, 78, index.folder}, 1);
  EXPECT_THAT([&] { text(); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("another run")));
  std::filesystem::resize_file(index.path_of(0), 100);
  EXPECT_THAT([&] { text(); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("rank-0: ")));
}

}  // namespace tutti::trace
