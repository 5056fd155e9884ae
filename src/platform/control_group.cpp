#include "platform/control_group.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace cuweft {
namespace {

using std::filesystem::path;

// 0 where there is no limit, which the files spell "max" or -1.
uint64_t limitIn(const path &file) {
  int64_t limit = 0;
  return std::ifstream(file) >> limit && limit > 0 ? limit : 0;
}

// Version 1 gives the figures of the group alone, and then those with its descendants.
uint64_t cachedBytesOf(const path &group) {
  uint64_t active = 0, inactive = 0, bytes = 0;
  std::ifstream figures(group / "memory.stat");
  for (std::string name; figures >> name >> bytes;) {
    if (name == "active_file" || name == "total_active_file") active = bytes;
    if (name == "inactive_file" || name == "total_inactive_file") inactive = bytes;
  }
  return active + inactive;
}

void tighten(ControlGroupLimits &limits, const path &group) {
  const auto limitCores = [&](uint64_t quota, uint64_t period) {
    if (quota && period) limits.cores = std::min(limits.cores, (quota + period - 1) / period);
  };
  if (uint64_t quota = 0, period = 0; std::ifstream(group / "cpu.max") >> quota >> period)
    limitCores(quota, period);
  limitCores(limitIn(group / "cpu.cfs_quota_us"), limitIn(group / "cpu.cfs_period_us"));
  for (const auto &[limit, usage] : {std::pair("memory.max", "memory.current"),
                                     std::pair("memory.limit_in_bytes", "memory.usage_in_bytes")})
    if (const uint64_t bytes = limitIn(group / limit)) {
      const uint64_t used = limitIn(group / usage), cached = cachedBytesOf(group);
      limits.memoryBytes = std::min(limits.memoryBytes, bytes);
      limits.freeMemoryBytes =
          std::min(limits.freeMemoryBytes, bytes - std::min(bytes, used - std::min(used, cached)));
    }
}

} // namespace

ControlGroupLimits readControlGroupLimits(const path &root) {
  ControlGroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Version 1 mounts each list of controllers under its name. Version 2 has an empty list.
  for (std::string number, controllers, name; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, name);)
    // A container often sees its own group at the top, whatever its name.
    for (path group = path(name).relative_path();; group = group.parent_path()) {
      tighten(limits, root / "sys/fs/cgroup" / controllers / group);
      if (group.empty()) break;
    }
  return limits;
}

} // namespace cuweft
