// What a launch asks of the CPU device.
#pragma once

#include "cpu/program/program.h"

namespace cuweft::cpu {

class ContextServices;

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

} // namespace cuweft::cpu
