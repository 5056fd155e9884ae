// How many CPU devices there are, and how much memory each has left.
#pragma once

#include <cstdint>
#include <functional>

namespace cuweft::cpu {

inline constexpr int kMaxDevices = 16;

// CUWEFT_CPU_DEVICES, or 1.
int deviceCount();

// The machine's memory, or this process's share if its control group has a limit.
uint64_t hostMemoryBytes();

// The size of each device: CUWEFT_MEMORY, or all of the host's.
uint64_t deviceMemoryBytes();
// Unless CUWEFT_MEMORY is set, no more than the machine could back if all of it were written.
uint64_t freeDeviceBytes(int device);

// Bytes that count against a device's size for as long as this object lives. With kHost for the
// device, they only count against the machine's memory.
class Charge {
public:
  // Throws std::bad_alloc if fewer are left.
  Charge(int device, uint64_t bytes);
  Charge(const Charge &) = delete;
  ~Charge();

  // How to learn how many of the bytes are in memory, and so no longer free on the machine.
  void measureWith(std::function<uint64_t()> residentBytes) const;

private:
  int device_;
  uint64_t bytes_;
};

} // namespace cuweft::cpu
