#include "coll/chooser.hpp"
#include "coll/shapes/levels.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/input_error.hpp"
#include "base/units.hpp"
#include "coll/registry/notation.hpp"
#include "coll/sample.hpp"
#include "coll/selectors/selector.hpp"

namespace tutti::coll {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

CartesianSurroundings ring_on_nodes(int ranks, int ranks_per_node = 1) {
  std::vector<Place> places(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    places[rank].node = rank / ranks_per_node;
  return {Layout(places), {ranks}, true};
}

TEST(Sizes, AreReadWithTheirUnitsAndWrittenBack) {
  EXPECT_EQ(parse_bytes("8KiB"), 8192);
  EXPECT_EQ(parse_bytes("2 MB"), 2'000'000);
  EXPECT_EQ(format_bytes(3 << 20), "3MiB");
  for (const std::int64_t bytes : {0L, 1L, 1000L, 1024L, 1025L, 5L << 40})
    EXPECT_EQ(parse_bytes(format_bytes(bytes)), bytes);
  for (const char* text : {"", "KiB", "-1", "1.5MiB", "8K", "8KB", "8388608TiB"})
    EXPECT_THROW(parse_bytes(text), InputError) << text;
}

TEST(Notation, TheUsersValuesBeatAnAliasesInAnyOrder) {
  const Library library;
  const auto values = [&](std::string_view text) {
    return parameters_of(library, parse_forced_choice(library, text));
  };
  EXPECT_EQ(values("bcast=two_level"), "");
  EXPECT_EQ(values("bcast=openmpi:han"), "segment=64KiB");
  EXPECT_EQ(values("bcast=openmpi:han,segment=1024"), "segment=1KiB");
  EXPECT_EQ(values(" bcast = two_level , inter.k = 7, inter=kary"), "inter=kary,inter.k=7");
}

TEST(Notation, EveryAliasMeansTheSameAsItsAlgorithmWithTheValuesShown) {
  const Library library;
  for (const Collective collective : all_collectives()) {
    for (const Alias& alias : library.aliases(collective)) {
      const Choice choice = parse_choice(library, collective, alias.name);
      if (alias.algorithm.starts_with("selector:")) continue;
      ASSERT_EQ(choice.alias, &alias) << name_of(collective) << " has two " << alias.name;
      const std::string values = parameters_of(library, choice);
      const std::string text = std::string(alias.algorithm) + "," + values;
      EXPECT_EQ(parameters_of(library, parse_choice(library, collective, text)), values);
      if (!alias.fallback.empty()) parse_choice(library, collective, alias.fallback);
    }
  }
}

TEST(Notation, AMistakeIsNamedWithWhatWouldBeRight) {
  const Library library;
  const std::pair<const char*, const char*> mistakes[] = {
      {"knomial,k=4", "COLLECTIVE=NAME"},
      {"bcst=linear", "did you mean 'bcast'"},
      {"bcast=knomal", "did you mean 'knomial'"},
      {"alltoall=2dmesh", "'smpi:2dmesh'"},
      {"alltoall=smpi:2mesh", "did you mean 'smpi:2dmesh'"},
      {"bcast=knomial,4", "KEY=VALUE"},
      {"bcast=knomial,k=2,k=3", "set twice"},
      {"bcast=knomial,k=1", "from 2"},
      {"bcast=knomial,segmnt=1", "did you mean 'segment'"},
      {"bcast=selector:mpich,k=2", "no parameters"},
      {"bcast=two_level,inter=selected,inter.k=2", "set 'inter' to an algorithm"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { parse_forced_choice(library, mistake.first); },
                ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

TEST(Condition, MeasuresACall) {
  const auto surroundings = ring_on_nodes(6, 4);
  const Call call = sample_call(Collective::reduce_scatter_block, 6, 5, 0, 40, surroundings, 8);
  for (const char* test :
       {"ranks=6", "ranks_floor2=4", "nodes=2", "ranks_per_node=4", "bytes=40", "total=240",
        "count=30", "element=8", "count>ranks", "ranks<=6", "ranks>=6", "even", "!power_of_two",
        "equal_blocks", "consecutive_nodes"})
    EXPECT_TRUE(Condition(test, call.collective).holds(call)) << test;
  for (const char* test : {"ranks<6", "ranks>6", "bytes=41", "in_place", "!commutative"})
    EXPECT_FALSE(Condition(test, call.collective).holds(call)) << test;
  for (const char* test : {"ranks", "even=1", "ranks!=6", "ranks=<6", "ranks<", "<6", "!"})
    EXPECT_THROW(Condition(test, call.collective), InputError) << test;
}

TEST(Chooser, EverySelectorGivesAllRanksOnePlan) {
  for (const EmbeddedFile& rules : built_in_rules()) {
    Chooser chooser{std::string(rules.name)};
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
      const int ranks = 1 + static_cast<int>(random() % (2U << trial % 8));
      const int root = static_cast<int>(random() % ranks);
      const Count bytes = Count{1} << random() % 24;
      const auto surroundings = ring_on_nodes(ranks, 1 + trial % 3);
      for (const Collective collective : all_collectives()) {
        const auto plan_of = [&](int rank) {
          Call call = sample_call(collective, ranks, rank, root, bytes, surroundings);
          call.commutative = trial % 2 == 0;
          return &chooser.plan(call);
        };
        EXPECT_EQ(plan_of(root), plan_of((root + 1) % ranks))
            << rules.name << " " << name_of(collective);
      }
    }
  }
}

TEST(Chooser, TheAutoRulesNeverFallBack) {
  Chooser chooser("auto");
  for (const int ranks : {1, 2, 3, 8, 13, 48, 64, 1000}) {
    for (const int ranks_per_node : {1, 4}) {
      const auto surroundings = ring_on_nodes(ranks, ranks_per_node);
      for (const Collective collective : all_collectives()) {
        for (const Count bytes : {0, 4, 1 << 10, 1 << 15, 1 << 20, 1 << 26}) {
          Call call = sample_call(collective, ranks, 0, 0, bytes, surroundings);
          EXPECT_FALSE(chooser.plan(call).fell_back) << chooser.plan(call).note;
          call.commutative = false;
          EXPECT_FALSE(chooser.plan(call).fell_back) << chooser.plan(call).note;
        }
      }
    }
  }
}

Schedule never_run(Peers, Buffer) {
  co_return;
}

TEST(Chooser, ACircleOfFallbacksEndsWithTheSelector) {
  Chooser chooser("smpi");
  chooser.add({.collectives = {Collective::bcast},
               .name = "circle",
               .run = never_run,
               .restrictions = {needs::even_ranks},
               .fallback = "circle"});
  const auto surroundings = ring_on_nodes(3);
  const Plan& plan = chooser.plan(sample_call(Collective::bcast, 3, 0, 0, 8, surroundings),
                                  chooser.choice(Collective::bcast, "circle"));
  EXPECT_EQ(plan.algorithm, "binomial");
  EXPECT_EQ(plan.note, "circle needs an even number of ranks");
}

std::vector<int> seen_values;

Schedule note_values(Peers, Named<int, "second"> second, int unnamed, Named<int, "third"> third) {
  seen_values = {second, unnamed, third};
  return idle();
}

Algorithm noting_values(std::string_view last_name) {
  return {.collectives = {Collective::barrier},
          .name = "mine",
          .run = note_values,
          .parameters = {parameter::integer("first", 1, 0, 9, ""),
                         parameter::integer("second", 2, 0, 9, ""),
                         parameter::integer(last_name, 3, 0, 9, "")}};
}

TEST(Library, BindsParametersByName) {
  Chooser chooser("auto");
  EXPECT_THAT([&] { chooser.add(noting_values("thrid")); },
              ThrowsMessage<InputError>(HasSubstr("Named<int, \"thrid\">")));
  chooser.add(noting_values("third"));
  const Call call{.peers = Peers(1, 0)};
  const Choice& choice = chooser.choice(Collective::barrier, "mine,third=7");
  const Schedule schedule = chooser.plan(call, choice).schedule(call);
  EXPECT_EQ(seen_values, (std::vector{2, 1, 7}));
}

TEST(Library, RefusesAnEntryThatDoesNotFitItsFunction) {
  Library library;
  const auto add = [&](Collective collective, std::string_view name) {
    return [&library, collective, name] {
      library.add({.collectives = {collective}, .name = name, .run = never_run});
    };
  };
  EXPECT_THAT(add(Collective::gather, "mine"),
              ThrowsMessage<InputError>(HasSubstr("(Peers, Buffer, Blocks)")));
  EXPECT_THAT(add(Collective::bcast, "linear"), ThrowsMessage<InputError>(HasSubstr("already")));
  EXPECT_THAT(add(Collective::bcast, "a,b"), ThrowsMessage<InputError>(HasSubstr("lower-case")));
}

}  // namespace
}  // namespace tutti::coll
