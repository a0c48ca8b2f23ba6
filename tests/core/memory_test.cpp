#include "tessom/core/control_group.h"
#include "tessom/core/machine.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>

#include "support/folder.h"

namespace tessom {
namespace {

TEST(Memory, SizesAreInPowersOf1024) {
  EXPECT_EQ(parse_memory("256M"), 256U << 20U);
  EXPECT_EQ(parse_memory("1.5 GiB"), 3U << 29U);
  EXPECT_EQ(parse_memory("64kb"), 65'536U);
  EXPECT_EQ(parse_memory("100000"), 100'000U);
  for (const double bytes : {7e4, 1.1e6, 3e8, 1.08e9, 5e12}) {
    EXPECT_GE(static_cast<double>(parse_memory(memory_text(bytes))), bytes);
  }
}

TEST(Memory, TheTightestControlGroupCounts) {
  const test::Folder folder;
  const std::filesystem::path& root = folder.path();
  const auto write = [&](const std::string& name, const char* text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  };
  const auto limit_in = [&](const char* membership) {
    write("membership", membership);
    return control_group_limits(root / "membership", root);
  };
  write("job/memory.max", "3000");
  write("job/step/memory.max", "max");
  write("job/step/task/memory.max", "5000");
  write("memory/memory.limit_in_bytes", "2000");
  EXPECT_EQ(limit_in("0::/job/step/task").memory, 3000U);
  EXPECT_EQ(limit_in("0::/").memory, SIZE_MAX);
  EXPECT_EQ(limit_in("5:cpu:/job\n4:memory:/docker/as-the-host-names-it").memory, 2000U);

  write("job/cpu.max", "250000 100000");
  write("job/step/cpu.max", "max 100000");
  write("cpu/cpu.cfs_quota_us", "-1");
  write("cpu/cpu.cfs_period_us", "100000");
  write("cpu/pod/cpu.cfs_quota_us", "50000");
  write("cpu/pod/cpu.cfs_period_us", "100000");
  EXPECT_EQ(limit_in("0::/job/step/task").cores, 3U);
  EXPECT_EQ(limit_in("3:cpu,cpuacct:/").cores, SIZE_MAX);
  EXPECT_EQ(limit_in("3:cpu,cpuacct:/pod").cores, 1U);
}

}  // namespace
}  // namespace tessom
