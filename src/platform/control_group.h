// What a container grants this process. It may show many cores and much memory all the same.
#pragma once

#include <cstdint>
#include <filesystem>

namespace cuweft {

// The tightest of the limits of the process's groups and their ancestors.
struct ControlGroupLimits {
  uint64_t cores = UINT64_MAX; // Its share of processor time, rounded up.
  uint64_t memoryBytes = UINT64_MAX;
  uint64_t freeMemoryBytes = UINT64_MAX; // Now, if the cache of files gave way.
};

// Reads cgroups of version 1 and 2, from `proc` and `sys` under `root`.
ControlGroupLimits readControlGroupLimits(const std::filesystem::path &root = "/");

} // namespace cuweft
