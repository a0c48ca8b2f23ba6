#include "tessom/core/control_group.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "tessom/core/parallel.h"
#include "tessom/core/text.h"

namespace tessom {
namespace {

// A group has the files of one version. "max" and -1 mean no limit.
void tighten(const std::filesystem::path& group, GroupLimits& limits) {
  std::string bytes;
  std::string quota;
  std::string period;
  std::ifstream(group / "memory.max") >> bytes;
  std::ifstream(group / "memory.limit_in_bytes") >> bytes;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  limits.memory = std::min(limits.memory, parse_count(bytes).value_or(SIZE_MAX));
  const std::size_t time = parse_count(quota).value_or(0);
  const std::size_t in_each = parse_count(period).value_or(0);
  if (time > 0 && in_each > 0) limits.cores = std::min(limits.cores, divide_up(time, in_each));
}

}  // namespace

GroupLimits control_group_limits(const std::filesystem::path& membership,
                                 const std::filesystem::path& root) {
  GroupLimits limits;
  std::ifstream groups(membership);
  for (std::string line; std::getline(groups, line);) {  // "4:cpu,cpuacct:/path" or "0::/path"
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    for (const std::string& controller : split(line.substr(first, second - first), ',')) {
      if (!controller.empty() && controller != "memory" && controller != "cpu") continue;
      // Inside a container the path may be the host's, while the root is the container's own group.
      std::filesystem::path folder = root / controller;
      for (const auto& step : std::filesystem::path(line.substr(second + 1))) {
        tighten(folder /= step.relative_path(), limits);
      }
    }
  }
  return limits;
}

}  // namespace tessom
