#include "platform/control_group.h"

#include <gtest/gtest.h>

#include <fstream>
#include <unistd.h>

namespace cuweft::cpu {
namespace {

namespace fs = std::filesystem;

class ControlGroups : public testing::Test {
protected:
  ~ControlGroups() override { fs::remove_all(root_); }

  void write(const fs::path &name, const char *text) {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text << '\n';
  }

  void expectLimits(uint64_t cores, uint64_t memoryBytes) {
    const ControlGroupLimits limits = readControlGroupLimits(root_);
    EXPECT_EQ(limits.cores, cores);
    EXPECT_EQ(limits.memoryBytes, memoryBytes);
  }

  const fs::path root_ =
      fs::path(testing::TempDir()) / ("cuweft-groups-" + std::to_string(getpid()));
};

TEST_F(ControlGroups, MayBeAbsent) { expectLimits(UINT64_MAX, UINT64_MAX); }

TEST_F(ControlGroups, TheTightestAncestorCounts) {
  write("proc/self/cgroup", "0::/jobs/a:b");
  write("sys/fs/cgroup/jobs/a:b/cpu.max", "max 100000");
  write("sys/fs/cgroup/jobs/a:b/memory.max", "max");
  expectLimits(UINT64_MAX, UINT64_MAX);
  write("sys/fs/cgroup/cpu.max", "800000 100000");
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000");
  write("sys/fs/cgroup/jobs/a:b/memory.max", "1000");
  write("sys/fs/cgroup/memory.max", "2000");
  expectLimits(3, 1000);
}

TEST_F(ControlGroups, CachedFilesCountAsFreeMemory) {
  write("proc/self/cgroup", "0::/job");
  write("sys/fs/cgroup/job/memory.max", "1000");
  write("sys/fs/cgroup/job/memory.current", "900");
  write("sys/fs/cgroup/job/memory.stat", "anon 600\nfile 300\ninactive_file 200\nactive_file 50");
  EXPECT_EQ(readControlGroupLimits(root_).freeMemoryBytes, 350u);
}

TEST_F(ControlGroups, OfVersionOneAsAContainerSeesThem) {
  write("proc/self/cgroup", "4:memory:/docker/f00\n2:cpu,cpuacct:/docker/f00\n0::/");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096");
  expectLimits(UINT64_MAX, 4096);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
  expectLimits(1, 4096);
}

} // namespace
} // namespace cuweft::cpu
