// How many blocks an H100's multiprocessor would hold at once.
#pragma once

#include "driver/code/function.h"

namespace cuweft::driver {

// 0 if such a block cannot be launched at all.
int residentBlocks(const Function &function, uint64_t blockThreads, size_t dynamicSharedBytes);

// The most blocks that a cluster of this kernel may have.
int largestCluster(const Function &function);

} // namespace cuweft::driver
