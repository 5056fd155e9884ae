// The state of the CPU devices, as NVML and nvidia-smi report it. What the machine does not show
// is left empty.
#pragma once

#include "platform/machine.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cuweft::smi {

inline constexpr int kComputeMajor = 9, kComputeMinor = 0;
// Scripts compare it with the first driver of the CUDA version that they need.
inline constexpr char kDriverVersion[] = "580.00.00";

struct Process {
  unsigned id;
  uint64_t bytes;
};
std::vector<Process> processesOn(int device);
std::optional<std::string> processName(unsigned id);

struct Memory {
  uint64_t total, used;
  uint64_t free() const { return total - used; }
};
Memory memoryOf(int device);

// The percentage of the time that a kernel is running. It takes 50 ms to measure.
unsigned utilisationOf(int device);

} // namespace cuweft::smi
