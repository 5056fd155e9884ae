// Dynamic parallelism. NVIDIA's driver offers no documented way for a kernel to start another, so a
// kernel writes its launches to a queue in its module, and the runtime makes them.
// The compiler, libdevice and the runtime share this. Programs embed it: change the version in the
// queue's name with any change to these types.
#pragma once

#include <driver_types.h>

#define CUWEFT_LAUNCH_QUEUE __cuweft_launch_queue_v1

namespace cuweft::abi {

inline constexpr char kLaunchQueueName[] = "__cuweft_launch_queue_v1";

// A variable of this name, with a kernel's name after it, says that the kernel may use the queue.
inline constexpr char kQueueUserPrefix[] = "__cuweft_uses_queue_";

// In device code, the address of a kernel points to this, and the characters follow.
struct KernelName {
  unsigned length;
};

struct QueuedLaunch {
  const KernelName *kernel;
  uint3 grid, block;
  unsigned sharedBytes;
  unsigned argumentsAt; // In LaunchQueue::arguments.
  bool isTail;
  // Tells the launching grid from the others that are running, and is never 0. It is written last.
  // It lies where 0.1.0 has padding, so the launches of that code wait for the end of their parent.
  unsigned parent;
};

// The runtime writes this before a grid, and reads it afterwards.
struct QueueState {
  bool isOpen;
  // Each may count beyond its capacity.
  unsigned launches, errors;
  unsigned long long argumentBytes;
  cudaError_t errorOfOthers; // For the threads that found no room among the errors.
  int device;
  unsigned long long limits[cudaLimitDevRuntimePendingLaunchCount + 1];
  int attributes[cudaDevAttrMax];
};

struct LaunchQueue {
  static constexpr unsigned kLaunches = 1 << 17, kArgumentBytes = 16 << 20, kErrors = 1024;

  struct LastError {
    unsigned long long thread; // Its rank in the grid, plus 1.
    cudaError_t error;
  };

  QueueState state;
  LastError errors[kErrors];
  QueuedLaunch launches[kLaunches];
  alignas(64) char arguments[kArgumentBytes];
};

} // namespace cuweft::abi
