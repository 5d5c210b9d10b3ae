#include <gmock/gmock.h>

#include <random>

#include "base/input_error.hpp"
#include "scenario/option_table.hpp"

namespace tutti::scenario {
namespace {

std::string random_bytes(std::mt19937_64& random) {
  std::string text(random() % 12, ' ');
  for (char& byte : text)
    byte = "\n 0-\xff=a"[random() % 7];
  return text;
}

template <class Value>
void randomise(Value& value, std::mt19937_64& random) {
  if constexpr (std::is_same_v<Value, std::string>)
    value = random_bytes(random);
  else if constexpr (std::is_same_v<Value, Texts>)
    value = {random_bytes(random), random_bytes(random)};
  else if constexpr (std::is_same_v<Value, Apps>)
    value = {{3, random_bytes(random), random() % 9, random() % 9}};
  else if constexpr (std::is_same_v<Value, double>)
    value = random() % 4 == 0 ? forever : 1 / static_cast<double>(random() % 1000 + 1);
  else
    value = static_cast<Value>(static_cast<int>(random() % 3) - 1);
}

TEST(Options, ComeBackWholeFromTheirEncoding) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    Options given;
    for_each_option([&](const OptionSpec& /*spec*/, auto member) {
      if (random() % 2 == 0) randomise(given.*member, random);
    });
    const Options decoded = decode(encode(given));
    for_each_option([&](const OptionSpec& spec, auto member) {
      EXPECT_TRUE(decoded.*member == given.*member) << spec.name;
    });
  }
}

TEST(Options, AnotherVersionsEncodingIsRefused) {
  for (const char* text : {"[1,2,3]", "colour 3 red\n", "platform 99 x\n", "ranks 1 x\n"})
    EXPECT_THROW(decode(text), InputError) << text;
}

TEST(Options, BecomeTheWordsThatDifferFromTheDefaults) {
  const Options options{.ranks = 8, .set = {"a=1", "b=2"}, .date = 86400, .quiet = true};
  EXPECT_THAT(to_words(options, {Group::cluster}),
              testing::ElementsAre("-n", "8", "--set", "a=1", "--set", "b=2"));
  EXPECT_THAT(to_words(options, {Group::run}),
              testing::ElementsAre("--date", "1970-01-02T00:00:00", "--quiet"));
}

TEST(Options, AreCheckedAgainstTheirDeclarations) {
  EXPECT_NO_THROW(check({.model = "smpi", .core_speed = 2}));
  EXPECT_THROW(check({.ranks = 0}), InputError);
  EXPECT_THROW(check({.model = "fast"}), InputError);
}

}  // namespace
}  // namespace tutti::scenario
