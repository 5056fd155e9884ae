// Runs one kernel on the CPU. Streams, and the checks on a launch, are the driver's business.
#pragma once

#include "abi/device.h"
#include "cpu/base/worker_pool.h"
#include "cpu/program/launch.h"

#include <cstddef>
#include <optional>
#include <span>

namespace cuweft::cpu {

class GridObserver;

// Returns when the grid and all that it launched have ended. The calling thread runs blocks, and
// the pool's idle workers join it. Any thread may call, and many at once.
abi::Fault run(const Launch &launch, GridObserver *observer = nullptr);

} // namespace cuweft::cpu
