// The time by which events are measured. A GPU's code is ready when its kernel starts, so this
// clock stands still while the device does nothing but wait for the JIT.
#pragma once

#include <chrono>

namespace cuweft::cpu {

std::chrono::steady_clock::time_point deviceTime();

// Each of these counts for as long as it lives.
class WaitForCode {
public:
  WaitForCode();
  WaitForCode(const WaitForCode &) = delete;
  ~WaitForCode();
};

class DeviceWork {
public:
  DeviceWork();
  DeviceWork(const DeviceWork &) = delete;
  ~DeviceWork();
};

} // namespace cuweft::cpu
