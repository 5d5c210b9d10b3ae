#include <gmock/gmock.h>

#include <random>

#include "base/units.hpp"
#include "files.hpp"

namespace tutti::machine {
namespace {

const std::string clean_xml = R"(<?xml version="1.0"?>
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="lab" prefix="node-" suffix=".lab" radical="0-7" speed="1Gf"
             bw="125MBps" lat="50us"/>
  </zone>
</platform>
)";

std::string edited(std::string text, const std::string& before, const std::string& after) {
  return text.replace(text.find(before), before.size(), after);
}

std::string refusal_of(const std::string& text) {
  return refusal([&] { load_text(text); });
}

TEST(Quantities, HaveSimGridsUnits) {
  for (const char* text : {"125MBps", "1Gbps", "1.25E8", " 0.125 GBps ", "+125000kBps"})
    EXPECT_EQ(parse_bandwidth(text), 125e6) << text;
  for (const char* text : {"50us", "0.05ms", "5e-5", "50000ns", "50 µs"})
    EXPECT_EQ(parse_latency(text), 50e-6) << text;
  EXPECT_EQ(parse_bandwidth("8Kibps"), 1024);
  EXPECT_EQ(parse_latency("2m"), 120);
  EXPECT_EQ(parse_speed("1Ef"), 1e18);
  EXPECT_EQ(parse_speed("2gigaflops"), 2e9);
  for (const char* text : {"", "GBps", "1KBps", "1GB/s", "1,5GBps", "inf", "nan", "-1", "1e999"})
    EXPECT_THROW(parse_bandwidth(text), InputError) << text;
}

TEST(PlatformFile, GivesItsHosts) {
  const auto platform =
      load_text(edited(edited(clean_xml, "0-7", "4-6, 01"), R"("1Gf")", R"("2Gf,1Gf" core="4")"));
  EXPECT_EQ(platform->description(), "flat cluster 'lab' of 4 hosts, links of 125 MB/s and 50 us");
  EXPECT_EQ(platform->host_name(3), "node-1.lab");
  EXPECT_EQ(platform->host_speed(0), 2e9);
  EXPECT_EQ(platform->host_cores(0), 4U);
}

TEST(PlatformFile, MayHaveSettingsThatChangeNoTime) {
  const std::string text = edited(clean_xml, "<zone", R"(<config>
    <prop id="contexts/stack_size" value="64"/> <prop id="network/model" value="SMPI"/>
    </config><zone)");
  const std::string power = R"(><prop id="wattage_off" value="9"/></cluster></zone>)";
  EXPECT_EQ(load_text(edited(text, "/>\n  </zone>", power))->host_count(), 8U);
}

TEST(PlatformFile, FaultsAreNamed) {
  const auto with = [](const std::string& attributes) { return attributes + " bw="; };
  const auto shape = [&](const char* topology, const char* parameters) {
    return with(fmt::format("topology='{}' topo_parameters='{}'", topology, parameters));
  };
  const std::string cases[][3] = {
      {"50us", "50usec", ":5: <cluster> lat='50usec': 'usec' is not a unit of latency"},
      {"50us", "2h", "between 0 and 3600 s"},
      {"1Gf", "2,5Gf", "decimals with a point"},
      {"0-7", "0-3,2", "'node-2.lab' is listed twice"},
      {"0-7", "0-16777216", "at most 16777216 hosts"},
      {"0-7", "0..7", "'0..7' is not a number or a range"},
      {"<platform", "<!DOCTYPE platform [<!ENTITY p 'n'>]><platform", ":2: entities are not"},
      {"4.1", "5", ":2: <platform> version='5'"},
      {"bw=", with("lat='1s'"), ":5: <cluster> has 'lat' twice"},
      {"bw=", with("bb_lat='1s'"), "needs a 'bb_bw'"},
      {"bw=", with("core='0'"), "core='0'"},
      {"bw=", with("state_file='f'"), "state_file='f': a whole cluster"},
      {"bw=", with("sharing_policy='WIFI'"), "SPLITDUPLEX"},
      {"bw=", with("topology='TORUS'"), "'topo_parameters' is missing"},
      {"bw=", shape("TORUS", "2;4"), "list of its dimensions"},
      {"bw=", shape("TORUS", "65536,65536,8"), "but radical lists 8"},
      {"bw=", shape("FAT_TREE", "2;8;1;1"), "LEVELS;CHILDREN"},
      {"bw=", shape("FAT_TREE", "2;2,4;16777216,16777216;16777216,1"), "1073741824 links"},
      {"bw=", shape("FAT_TREE", "2;2,4;65536,65536;1,1"), "1073741824 links"},
      {"bw=", shape("DRAGONFLY", "4,1;1,1;2,1;1"), "4 groups need at least"},
      {"/>", "/> bb_bw='1Bps'/>", "the text 'bb_bw='1Bps'/>'"},
      {"</zone>", "<clutser/></zone>", "did you mean 'cluster'"},
      {"</platform>", "</platform><platform/>", "only one outermost"},
  };
  for (const auto& [before, after, message] : cases)
    EXPECT_THAT(refusal_of(edited(clean_xml, before, after)), testing::HasSubstr(message));
  EXPECT_THAT(refusal([] { load("/"); }), testing::HasSubstr("Is a directory"));
}

TEST(PlatformFile, NestingIsLimited) {
  std::string text = "<platform version='4'>";
  for (int depth = 0; depth < 20000; ++depth)
    text += fmt::format("<zone id='{}' routing='Full'>", depth);
  for (int depth = 0; depth < 20000; ++depth)
    text += "</zone>";
  EXPECT_THAT(refusal_of(text + "</platform>"), testing::HasSubstr("at most 64 deep"));
}

TEST(PlatformFile, LinesAreCountedInAnyEncoding) {
  const std::string latin1 =
      edited(edited(clean_xml, "50us", "50x"), "?>",
             " encoding='ISO-8859-1'?><!--" + std::string(200, '\xE9') + "-->");
  std::string utf16 = "\xFF\xFE";
  for (const char letter : latin1)
    utf16 += {letter, '\0'};
  EXPECT_THAT(refusal_of(latin1), testing::HasSubstr(":5: "));
  EXPECT_THAT(refusal_of(utf16), testing::HasSubstr(":5: "));
}

TEST(PlatformFile, WithARandomTypoIsRefusedOrHasSoundRoutes) {
  const std::string original =
      cluster_xml(12, "topology='FAT_TREE' topo_parameters='2;3,4;1,2;1,2' limiter_link='1kBps'");
  const std::string_view keys = "0123456789,;-'<>/ ";
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string text = original;
    text.replace(random() % text.size(), random() % 2, random() % 2, keys[random() % keys.size()]);
    accepted += "(accepted)" == refusal([&] {
                  const auto platform = load_text(text);
                  Route route;
                  platform->route(0, platform->host_count() - 1, route);
                  for (const Link& link : route)
                    EXPECT_TRUE(link.id < platform->link_count() && link.bandwidth > 0) << text;
                });
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, 500);
}

}  // namespace
}  // namespace tutti::machine
