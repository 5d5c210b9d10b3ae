#include "os/control_group.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

namespace tutti::os {
namespace {

// A folder that stands for /proc/self, and holds the mounts too.
class ControlGroup : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "groupsXXXXXX";
    folder_ = mkdtemp(name.data());
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  void append(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::app) << text << '\n';
  }

  void mount(std::string_view root, std::string_view place, std::string_view kind) const {
    append("mountinfo",
           fmt::format("30 20 0:5 {} {}/{} rw shared:9 - {}", root, folder_.string(), place, kind));
  }

  std::optional<std::uint64_t> limit() const { return control_group_limit(folder_); }

 private:
  std::filesystem::path folder_;
};

TEST_F(ControlGroup, MayBeAbsent) {
  EXPECT_EQ(limit(), std::nullopt);
}

TEST_F(ControlGroup, OfVersion2IsBoundByEachAboveIt) {
  append("cgroup", "0::/slurm/job:7/step");
  mount("/", "all\\040groups", "cgroup2 cgroup2 rw");
  append("all groups/slurm/job:7/step/memory.max", "max");
  EXPECT_EQ(limit(), std::nullopt);
  append("all groups/slurm/memory.max", "9000");
  append("all groups/slurm/job:7/memory.max", "4000");
  append("all groups/slurm/other/memory.max", "1000");
  EXPECT_EQ(limit(), 4000);
}

TEST_F(ControlGroup, OfVersion2MayBeTheRootOfItsNamespace) {
  append("cgroup", "0::/");
  mount("/", "unified", "cgroup2 cgroup2 rw");
  append("unified/memory.max", "5000");
  EXPECT_EQ(limit(), 5000);
}

TEST_F(ControlGroup, OfVersion1IsBoundByItsHierarchy) {
  append("cgroup", "10:cpu:/elsewhere\n4:cpuset,memory:/job/step\n0::/");
  mount("/", "cpu", "cgroup cgroup rw,cpu");
  mount("/", "unified", "cgroup2 cgroup2 rw");
  mount("/", "both", "cgroup cgroup rw,cpuset,memory");
  append("both/job/step/memory.limit_in_bytes", "9223372036854771712");
  append("both/job/step/memory.stat",
         "rss 10\nhierarchical_memory_limit 3000\nhierarchical_memsw_limit 6000");
  EXPECT_EQ(limit(), 3000);
}

TEST_F(ControlGroup, IsFoundBelowTheRootOfAContainersMount) {
  append("cgroup", "4:memory:/docker/abc/inner");
  mount("/docker/other", "stranger", "cgroup cgroup rw,memory");
  mount("/docker/abc", "memory", "cgroup cgroup rw,memory");
  append("stranger/memory.limit_in_bytes", "1000");
  append("memory/inner/memory.limit_in_bytes", "2000");
  EXPECT_EQ(limit(), 2000);
}

}  // namespace
}  // namespace tutti::os
