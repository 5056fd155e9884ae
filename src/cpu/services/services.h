// The C++ side of abi::Service.
#pragma once

#include "abi/services.h"
#include "cpu/program/launch.h"
#include "cpu/services/device_heap.h"
#include "cpu/services/thread_view.h"

#include <atomic>

namespace cuweft::cpu {

// What services keep between the launches of one context. Any thread may call.
class ContextServices {
public:
  explicit ContextServices(int device) : device_(device) {}

  // cudaLimitMallocHeapSize and cudaLimitPrintfFifoSize. Set them before they are used.
  size_t heapBytes = 8 << 20, printfBytes = 8650752;
  bool heapUsed() const { return heapUsed_; }
  bool printfUsed() const { return printfUsed_; }

  // As on a GPU, the text waits for flushOutput. A full buffer is written early, rather than lost.
  void print(std::string_view text);
  void flushOutput();

  DeviceHeap &heap();

private:
  void writeOutput();

  const int device_;
  std::atomic<bool> heapUsed_ = false, printfUsed_ = false;
  std::mutex mutex_;
  std::string output_;
  std::optional<DeviceHeap> heap_;
};

// What services keep for one running grid. All of its workers share it.
class GridServices {
public:
  explicit GridServices(const Launch &launch) : launch_(launch) {}

  // Runs the service for one thread. Touching bad memory in it ends the kernel, as raiseFault does.
  void serve(abi::Service service, const ThreadView &view, abi::Dim3 blockIndex,
             abi::Dim3 threadIndex, std::span<uint64_t, abi::kServiceWords> words);

private:
  const Launch &launch_;
};

} // namespace cuweft::cpu
