#include "observe/traces/replayable/write/recorder.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "../kernel/rig.hpp"
#include "observe/traces/replayable/packed/print.hpp"
#include "observe/traces/replayable/trace.hpp"

namespace tutti::trace {
namespace {

using kernel::Port;
using kernel::Rank;
using testing::ElementsAre;

Recorded record(const std::function<void(Port&, Rank)>& program) {
  CodeMap code;
  kernel::Rig rig(2);
  Recorder recorder({.keeps_copy = true}, rig.kernel(), CallSites(nullptr, code));
  EXPECT_TRUE(rig.run(program));
  recorder.publish();
  return recorder.copy();
}

std::vector<std::string> lines_of(const Recorded& recorded, Rank rank) {
  std::stringstream file;
  print(recorded.path, rank, [&](std::string_view piece) { file << piece; });
  const std::string prefix = std::to_string(rank) + " ";
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(prefix) && line != prefix + "call 0")
      lines.push_back(line.substr(prefix.size()));
  }
  return lines;
}

void late_message(Port& port, Rank rank) {
  if (rank == 0) {
    port.compute({1e6, kernel::Work::flops});
    finish(port, port.post(kernel::Send{.to = 1, .envelope = {.tag = 7}, .data = {.bytes = 800}}));
  } else {
    port.probe({.tag = 7});
    finish(port, port.post(kernel::Receive{.envelope = {.tag = 7}, .data = {.bytes = 1024}}));
  }
}

}  // namespace

TEST(Recorder, BlockingProbeIsOneLineHoweverOftenItLooks) {
  const Recorded recorded = record(late_message);
  EXPECT_THAT(lines_of(recorded, 0),
              ElementsAre("execute 1000000", "send to=1 tag=7 bytes=800 request=1", "wait 1"));
  EXPECT_THAT(
      lines_of(recorded, 1),
      ElementsAre("probe from=0 tag=7", "recv from=0 tag=7 bytes=1024 request=1", "wait 1"));
  EXPECT_FALSE(recorded.course.reacts_to_time());
}

TEST(Recorder, ProgramThatTestsReactsToTime) {
  const Recorded recorded = record([](Port& port, Rank) {
    const kernel::RequestId id = port.post(kernel::Receive{});
    port.test(id);
    port.cancel(id);
    port.release(id);
  });
  EXPECT_THAT(lines_of(recorded, 1),
              ElementsAre("recv from=0 bytes=0 request=1", "failed_test 1", "cancel 1", "free 1"));
  EXPECT_TRUE(recorded.course.reacts_to_time());
}

TEST(Trace, GivesBackWhatWasRecorded) {
  Trace trace(record(late_message).path, 2);
  const auto next = [&] {
    EXPECT_EQ(std::get<action::Enter>(*trace.next(0)).site, outside_mpi);
    return *trace.next(0);
  };
  EXPECT_EQ(std::get<action::Compute>(next()).work.amount, 1e6);
  const auto send = std::get<action::Send>(next());
  EXPECT_EQ(send.message.to, 1);
  EXPECT_EQ(send.message.envelope.tag, 7);
  EXPECT_EQ(send.message.data.bytes, 800);
  EXPECT_THAT(std::get<action::Wait>(next()).names, ElementsAre(send.name));
  EXPECT_FALSE(trace.next(0));
}

}  // namespace tutti::trace
