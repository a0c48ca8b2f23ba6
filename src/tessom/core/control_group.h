// The limits that a container or a batch job puts on this process, by Linux's control groups.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace tessom {

// Each is SIZE_MAX where there is no limit.
struct GroupLimits {
  std::size_t memory = SIZE_MAX;  // In bytes.
  std::size_t cores = SIZE_MAX;   // The quota of processor time, rounded up.
};

// The least of this process's groups and of those above them, in version 1 or 2.
GroupLimits control_group_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                                 const std::filesystem::path& root = "/sys/fs/cgroup");

}  // namespace tessom
