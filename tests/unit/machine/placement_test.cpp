#include "machine/placement.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "files.hpp"
#include "machine/cluster/host_names.hpp"

namespace tutti::machine {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<HostId> placed(const std::string& hostfile, std::optional<std::uint32_t> ranks = {}) {
  const auto platform = load_text(cluster_xml(12));
  return Placement::from_hostfile(*platform, ScratchFile(hostfile).path(), ranks).hosts();
}

TEST(HostNames, SortAsStringsAndAreFoundAgain) {
  std::mt19937 random(1);
  for (const char* suffix : {"", "x", ".lab", "-a", "5", "10x", "99"}) {
    std::vector<NumberRange> ranges;
    for (std::uint64_t first = random() % 3; first < 200000;
         first += 1 + random() % (2 * first + 2)) {
      ranges.push_back({first, first + random() % 40});
      first = ranges.back().last;
    }
    std::ranges::shuffle(ranges, random);
    const HostNames names("n", ranges, suffix);

    std::vector<std::pair<std::string, HostId>> sorted;
    for (const NumberRange& range : ranges)
      for (std::uint64_t number = range.first; number <= range.last; ++number)
        sorted.emplace_back(fmt::format("n{}{}", number, suffix), sorted.size());
    std::ranges::sort(sorted);

    const std::vector<HostId> hosts = names.first_by_name(names.count());
    ASSERT_EQ(hosts.size(), sorted.size());
    for (std::size_t i = 0; i < hosts.size(); ++i) {
      ASSERT_EQ(hosts[i], sorted[i].second) << sorted[i].first;
      ASSERT_EQ(names.name(hosts[i]), sorted[i].first);
      ASSERT_EQ(names.find(sorted[i].first), hosts[i]);
    }
  }
}

TEST(HostNames, AreFoundOnlyAsWritten) {
  const HostNames names("n", {{5, 7}, {10, 10}}, "n");
  for (const char* name : {"", "n", "nn", "n4n", "n8n", "n11n", "n05n", "n+5n", "n5", "5n", "N5n"})
    EXPECT_EQ(names.find(name), std::nullopt) << name;
}

TEST(Placement, ByDefaultGoesRoundTheSortedNames) {
  const auto platform = load_text(cluster_xml(12));
  EXPECT_THAT(Placement::by_default(*platform, 14).hosts(),
              ElementsAre(0, 1, 10, 11, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1));
  EXPECT_EQ(Placement::by_default(*platform, {}).rank_count(), 12U);
  EXPECT_THAT(Placement::by_default(*load_text(cluster_xml(max_hosts)), 4).hosts(),
              ElementsAre(0, 1, 10, 100));
}

TEST(Placement, OnTheBuiltInClusterFollowsTheRanks) {
  const auto platform = default_cluster(12);
  EXPECT_THAT(Placement::by_default(*platform, 4).hosts(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(platform->host_name(11), "node-11");
  EXPECT_THAT(platform->description(), HasSubstr("12 hosts, links of 25 GB/s and 500 ns"));
  EXPECT_THROW(default_cluster(max_hosts + 1), InputError);
}

TEST(Hostfile, HasManySpellings) {
  for (const char* text : {
           "n5\nn5\nn1\n",
           "n5:2\nn1",
           "me@n5 slots=2\nme@n1",
           "n5 : 2\r\n\r\nn1:1\r\n",
           "n5:2\rn1\r",
           "\xEF\xBB\xBFn5:2\nn1\n",
           "# two, then one\n\tn5 slots=2  # near\n#n3\nn7 slots=0\n n1\n",
           "n5 slots = 2 max_slots=8\nn1 max-slots=1\n",
           "n5:2 ifhn=n5-ib binding=user:0,1\nn1 user=me\n",
       })
    EXPECT_THAT(placed(text), ElementsAre(5, 5, 1)) << text;
}

TEST(Hostfile, IsCutOrRepeatedToTheRanks) {
  EXPECT_THAT(placed("n5:2\nn1", 7), ElementsAre(5, 5, 1, 5, 5, 1, 5));
  EXPECT_THAT(placed("n5:16777216\nn1:16777216", 2), ElementsAre(5, 5));
}

TEST(Hostfile, FaultsAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {"n1\r\nn12\r\n", ":2: the platform has no host 'n12'; its hosts are 'n0' to 'n11'"},
      {"n1:four", ":1: 'four' is not a number of ranks"},
      {"n1:-16", "'-16'"},
      {"n1 slots=99999999999999999999", "'99999999999999999999'"},
      {"n1 slot=2", "did you mean 'slots'"},
      {"n1:2 slots=3", "twice"},
      {"# nothing\n", "no host to run on"},
      {"n5:16777216\nn1", "16777217 slots"},
      {std::string("\xFF\xFEn\0", 4), "UTF-16"},
  };
  for (const auto& faulty : cases)
    EXPECT_THAT(refusal([&] { placed(faulty.first); }), HasSubstr(faulty.second));
}

}  // namespace
}  // namespace tutti::machine
