// What each process uses of the CPU devices, for monitors to read.
//
// A process keeps its figures in a mapped file that only its user can open, so an update is one
// write to memory. It holds a lock on the file, which the system drops however the process ends.
#pragma once

#include "cpu/memory/capacity.h"

#include <atomic>
#include <memory>
#include <vector>

namespace cuweft::cpu {

struct DeviceUsage {
  std::atomic<uint64_t> bytes;
  std::atomic<uint32_t> runningKernels;
  std::atomic<bool> isInUse;
};

struct ProcessUsage {
  static constexpr uint32_t kVersion = 1;

  uint32_t version, processId;
  DeviceUsage devices[kMaxDevices];
};

// This process's figures. Where no file can be made they are kept all the same, but unseen.
DeviceUsage &usageOf(int device);

// Monitors list every device, so `device` is the `listedAs`th there, whatever a process sees.
void listDeviceAs(int device, int listedAs);

// Counts for as long as it lives.
class RunningKernel {
public:
  explicit RunningKernel(int device) : count_(usageOf(device).runningKernels) { ++count_; }
  RunningKernel(const RunningKernel &) = delete;
  ~RunningKernel() { --count_; }

private:
  std::atomic<uint32_t> &count_;
};

// Live views of the figures of this user's running processes.
std::vector<std::shared_ptr<const ProcessUsage>> watchProcesses();

} // namespace cuweft::cpu
