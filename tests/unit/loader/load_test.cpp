#include "frontends/loader/load.hpp"

#include <gmock/gmock.h>

#include "base/input_error.hpp"
#include "frontends/loader/native_settings.hpp"

namespace tutti::loader {
namespace {

using scenario::Scenario;

TEST(Loader, TheModelIsNativeUnlessSmpiIsAskedFor) {
  EXPECT_EQ(load({}).selector, "auto");
  EXPECT_EQ(load({.model = "smpi"}).selector, "smpi");
  EXPECT_EQ(load({.as_smpirun = true}).model.name, "smpi");
  EXPECT_EQ(load({.model = "native", .as_smpirun = true}).model.name, "native");
}

TEST(Loader, TuttisOptionsBeatSmpis) {
  scenario::Options options{.cfg = {"smpi/simulate-computation:no,smpi/coll-selector:mpich"}};
  EXPECT_FALSE(load(options).measures_computation);
  EXPECT_EQ(load(options).selector, "mpich");
  options.compute = "measured";
  options.selector = "basic";
  EXPECT_TRUE(load(options).measures_computation);
  EXPECT_EQ(load(options).selector, "basic");
}

TEST(Loader, SmpisCostsDoNotReachTheNativeModel) {
  const Scenario scenario = load({.cfg = {"smpi/test:1"}});
  EXPECT_EQ(scenario.protocol().poll_cost, 100 * sim::nanosecond);
  EXPECT_THAT(scenario.notes, testing::HasSubstr("no effect"));
}

TEST(Loader, RanksFillAPresetsCores) {
  const Scenario scenario = load({.ranks = 5, .platform = "infiniband", .set = {"nodes.cores=2"}});
  EXPECT_THAT(scenario.hosts, testing::ElementsAre(0, 0, 1, 1, 2));
}

TEST(Loader, ReadsEveryParameterAsTheModelWritesIt) {
  const model::Listing written = model::describe({.progress = 1, .jitter = 2e-6, .noise = 0.5});
  std::vector<machine::Setting> settings;
  for (const auto& [key, value] : written)
    settings.push_back({key, value, "test"});
  EXPECT_EQ(model::describe(read_native_model(settings)), written);
  settings.push_back({"jiter", "1us", "test"});
  EXPECT_THROW(read_native_model(settings), InputError);
}

}  // namespace
}  // namespace tutti::loader
