// The host's end of the queue to which kernels write their launches (abi/nested_launch.h).
#pragma once

#include "abi/nested_launch.h"
#include "runtime/module.h"

#include <map>
#include <memory>
#include <string>

namespace cuweft::runtime {

bool usesLaunchQueue(Module &module, std::string_view kernel);

// The queue is open while this lives.
class DeviceQueue {
public:
  struct Kernel {
    CUkernel handle = nullptr;
    bool usesQueue = false;
    std::vector<size_t> parameterOffsets;
    size_t parameterBytes = 0;
  };

  struct Launch : abi::QueuedLaunch {
    void start(CUstream stream) const;

    const Kernel *callee;
    std::shared_ptr<std::vector<char>> arguments; // Of all that was taken with it.
  };

  DeviceQueue(Module &module, CUstream stream, const abi::QueueState &empty);
  DeviceQueue(const DeviceQueue &) = delete;
  ~DeviceQueue();

  // The launches that have not been taken yet. No grid may be running. It empties the queue.
  std::vector<Launch> takeAll();
  // The same while grids run, read in a stream that does not wait for them. Nothing if a launch is
  // only half written.
  std::optional<std::vector<Launch>> takeWritten(CUstream stream);

private:
  std::vector<abi::QueuedLaunch> untaken(const abi::QueueState &state, CUstream stream) const;
  std::vector<Launch> take(const std::vector<abi::QueuedLaunch> &launches,
                           const abi::QueueState &state, CUstream stream);
  const Kernel &kernelAt(const abi::KernelName *address, CUstream stream);

  Module &module_;
  const CUstream stream_;
  const abi::QueueState empty_;
  char *queue_ = nullptr;
  unsigned taken_ = 0;
  std::map<const abi::KernelName *, Kernel> kernels_;
};

} // namespace cuweft::runtime
