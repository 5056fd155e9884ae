// Runs one kernel on the CPU. Streams, and the checks on a launch, are the driver's business.
#pragma once

#include "abi/device.h"
#include "cpu/program.h"

#include <cstddef>
#include <optional>
#include <span>

namespace cuweft::cpu {

class ContextServices;
class GridObserver;

struct Launch {
  const Kernel *kernel = nullptr;
  int device = 0;
  ContextServices *services = nullptr;
  abi::Dim3 grid, block;
  std::optional<abi::Dim3> cluster;
  uint64_t gridWorkspace = 0; // Of a cooperative launch: what %envreg1 and %envreg2 hold.
  uint32_t dynamicSharedBytes = 0;
  uint32_t stackBytes = 1024;            // cudaLimitStackSize
  std::span<const std::byte> parameters; // Laid out as Kernel::parameters says.
};

// Returns when the grid and all that it launched have ended. The calling thread runs blocks, and
// the pool's idle workers join it. Any thread may call, and many at once.
abi::Fault run(const Launch &launch, GridObserver *observer = nullptr);

// How many threads run blocks, the caller among them: CUWEFT_THREADS, or the cores we may use.
unsigned workerCount();

// Calls work(context, i) for each i below count, on the caller and the pool's idle workers.
void runInParallel(size_t count, void (*work)(void *context, size_t index), void *context);

} // namespace cuweft::cpu
