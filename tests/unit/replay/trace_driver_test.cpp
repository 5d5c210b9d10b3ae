#include <gmock/gmock.h>

#include <fstream>

#include "../plain_scenario.hpp"
#include "drivers/replay/trace_driver.hpp"

namespace tutti::drivers {
namespace {

engine::Result replay(const std::string& actions) {
  const std::string path = testing::TempDir() + "trace_driver_test.ti";
  std::ofstream(path) << "tutti-trace 1\nranks 2\n" << actions << "end\n";
  trace::Trace trace(path, 2);
  const scenario::Scenario scenario = plain_scenario(2);
  engine::Engine engine(scenario);
  TraceDriver driver(engine.kernel(), scenario, trace);
  const engine::Result result = engine.run(driver);
  std::remove(path.c_str());
  return result;
}

TEST(TraceDriver, TimesAMessageAndFindsAReceiveThatNeverEnds) {
  const std::string receive = "1 recv from=0 tag=7 bytes=8000 request=1\n1 wait 1\n";
  const engine::Result sent =
      replay("0 sleep 1\n0 send to=1 tag=7 bytes=8000 request=1\n0 wait 1\n" + receive);
  EXPECT_EQ(sent.stop, engine::Stop::done);
  EXPECT_NEAR(sim::to_seconds(sent.time), 1 + 10e-6 + 8e-6, 1e-9);
  EXPECT_EQ(replay("0 sleep 1\n" + receive).stop, engine::Stop::nothing_to_come);
}

}  // namespace
}  // namespace tutti::drivers
