// How many CPU devices there are, and how much memory each has left.
#pragma once

#include <cstdint>

namespace cuweft::cpu {

inline constexpr int kMaxDevices = 16;

// CUWEFT_CPU_DEVICES, or 1.
int deviceCount();

// The machine's memory, or this process's share if its control group has a limit.
uint64_t hostMemoryBytes();

// The size of each device: CUWEFT_MEMORY, or all of the host's.
uint64_t deviceMemoryBytes();
uint64_t freeDeviceBytes(int device);

// Bytes that count against a device's size for as long as this object lives.
class Charge {
public:
  // Throws std::bad_alloc if the device has fewer left.
  Charge(int device, uint64_t bytes);
  Charge(const Charge &) = delete;
  ~Charge();

private:
  int device_;
  uint64_t bytes_;
};

} // namespace cuweft::cpu
