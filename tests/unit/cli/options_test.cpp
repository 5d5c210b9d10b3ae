#include "frontends/cli/options.hpp"

#include <gmock/gmock.h>

namespace tutti::cli {
namespace {

scenario::Options parse(std::vector<std::string> words) {
  scenario::Options options;
  CLI::App command;
  add_run_options(command, options);
  std::ranges::reverse(words);
  command.parse(words);
  return options;
}

TEST(RunOptions, TakeUnitsAndComeBackFromTheirWords) {
  const scenario::Options given = parse({"-n", "010", "--stack-size", "2MiB", "--time-limit", "2h",
                                         "--date", "1970-01-03", "--set", "a=1", "--strict"});
  EXPECT_EQ(given.ranks, 10);
  EXPECT_EQ(given.stack_size, 2 << 20);
  EXPECT_EQ(given.time_limit, 7200);
  EXPECT_EQ(given.date, 2 * 86400);

  using enum scenario::Group;
  EXPECT_EQ(encode(parse(to_words(given, {cluster, library, run}))), encode(given));
}

}  // namespace
}  // namespace tutti::cli
