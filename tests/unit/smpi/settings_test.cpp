#include "frontends/smpi/settings.hpp"

#include <gmock/gmock.h>

#include "base/input_error.hpp"

namespace tutti::smpi {
namespace {

scenario::Scenario with_settings(scenario::Texts cfg, std::vector<machine::Setting> config = {}) {
  scenario::Scenario scenario{.options = {.cfg = std::move(cfg)}};
  machine::Remarks remarks;
  apply_settings(config, true, scenario, remarks);
  return scenario;
}

TEST(SmpiSettings, TheLastOnTheCommandLineWinsAndThenTheFirstInTheFile) {
  const std::vector<machine::Setting> file{{"smpi/test", "3", "f"}, {"smpi/test", "4", "f"}};
  EXPECT_EQ(with_settings({"smpi/test:1", "smpi/test:2"}, file).protocol().poll_cost,
            2 * sim::second);
  EXPECT_EQ(with_settings({}, file).protocol().poll_cost, 3 * sim::second);
}

TEST(SmpiSettings, AFactorHoldsAboveItsSize) {
  const network::Model model = with_settings({"smpi/bw-factor:0:0.5;100:0.25"}).model.network;
  EXPECT_EQ(model.factors_for(100).bandwidth, 0.5);
  EXPECT_EQ(model.factors_for(101).bandwidth, 0.25);
}

TEST(SmpiSettings, AnUnknownKeyIsRefused) {
  EXPECT_THROW(with_settings({"smpi/tset:1"}), InputError);
}

}  // namespace
}  // namespace tutti::smpi
