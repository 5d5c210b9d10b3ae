#include "os/line_merger.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <random>
#include <sstream>

namespace tutti::os {
namespace {

class MergedFile : public testing::Test {
 protected:
  ~MergedFile() override { close(file_); }

  std::string content() {
    merger_.flush();
    std::string text(lseek(file_, 0, SEEK_END), ' ');
    EXPECT_EQ(pread(file_, text.data(), text.size(), 0), text.size());
    return text;
  }

  int file_ = memfd_create("merged", 0);
  LineMerger merger_{file_};
};

TEST_F(MergedFile, HoldsUnfinishedLinesUntilTheEnd) {
  merger_.add(2, "two");
  merger_.add(1, "one\nmore");
  EXPECT_EQ(content(), "one\n");
  merger_.finish(true);
  EXPECT_EQ(content(), "one\nmore\ntwo\n");
}

TEST_F(MergedFile, TagsLinesHoweverTheyEnd) {
  merger_.set_tagged(true);
  merger_.add(2, "a\r");
  merger_.add(2, "\n\n10%\r20");
  merger_.add(1, "b\nc");
  merger_.add(2, "%\n");
  merger_.finish(false);
  EXPECT_EQ(content(), "[2] a\r\n[2] \n[2] 10%\r[1] b\n[2] 20%\n[1] c\n");
}

TEST_F(MergedFile, KeepsEachRanksLinesWholeAndInOrder) {
  std::array<std::string, 4> written;
  std::mt19937 random(3);
  for (int step = 0; step < 5000; ++step) {
    const int rank = static_cast<int>(random() % written.size());
    std::string text(1 + random() % 20, static_cast<char>('a' + rank));
    if (random() % 3 == 0) text.insert(1 + random() % text.size(), "\n");
    merger_.add(rank, text);
    written[rank] += text;
  }

  std::array<std::string, 4> read;
  std::istringstream lines(content());
  for (std::string line; std::getline(lines, line);)
    read.at(line[0] - 'a') += line + '\n';
  for (std::size_t rank = 0; rank < written.size(); ++rank)
    EXPECT_EQ(read[rank], written[rank].substr(0, written[rank].rfind('\n') + 1));
}

}  // namespace
}  // namespace tutti::os
