// How a tool, such as the checker or the profiler, watches a program on the CPU device.
//
// A tool is a shared object that the driver loads when CUWEFT_TOOL holds its path. It exports
// `extern "C" cuweft::driver::Tool *cuweftCreateTool()`, and cannot call the driver. Calls come
// from any thread, often under the driver's lock.
#pragma once

#include "abi/library_work.h"
#include "cpu/executor/observer.h"
#include "cpu/launch.h"

#include <string_view>

namespace cuweft::driver {

inline constexpr char kToolSymbol[] = "cuweftCreateTool";

enum class MemoryOrigin {
  Plain,
  Managed,
  Pinned,
  Registered,
  Variable, // Of a module.
  Pooled,
  Graph,    // Of an allocation node.
  Mapped,   // By cuMemMap.
  Imported, // From another process.
  Graphics,
};

struct AllocationFacts {
  MemoryOrigin origin;
  uint64_t start, bytes;
  std::byte *data; // Where a tool can read it. The host's own view is at `start`.
  bool isManaged, isHostVisible;
  std::shared_ptr<const void> memory; // If not null, holding it keeps its addresses from reuse.
};

// What a piece of queued work will do.
struct TaskFacts {
  enum class Kind {
    Marker, // Nothing: an event, or a join.
    Kernel,
    Copy,
    Fill,
    Allocate, // Of `to.start`, in stream order.
    Free,     // The same.
    HostCall,
    Library, // A call of cuBLAS, cuRAND or cuFFT.
    Other,   // It may wait for memory to change, or queue tasks of its own and wait for them.
  };
  struct Box {
    uint64_t start = 0; // A CUDA array's is in no allocation that the tool has been told of.
    uint64_t rowPitch = 0, slicePitch = 0;
    bool isOnHost = false, isPageable = false; // Managed memory is not on the host.
    const void *keeper = nullptr;              // What Tool::graphKeeps has given for it.
  };

  Kind kind = Kind::Marker;
  const void *stream = nullptr;              // The same for all tasks of one stream.
  const cpu::Launch *launch = nullptr;       // Lasts until the task has ended.
  const abi::LibraryWork *library = nullptr; // So does this.
  Box to, from;
  uint64_t rowBytes = 0, rows = 1, slices = 1;
  bool mayStartEarly = false; // A programmatic dependent launch: it may overlap the kernel before.
};

// Watches one task. Work that follows a fault begins and ends without doing anything.
class TaskObserver {
public:
  virtual ~TaskObserver() = default;

  // On the thread that runs it.
  virtual void begin() {}
  virtual void end() {}
  // Between those two, for a kernel. With null, the kernel runs as it does without a tool.
  virtual std::unique_ptr<cpu::GridObserver> observeGrid() { return nullptr; }

  // On a thread that waits for the task: before it does, and once it knows that it has ended.
  // Meanwhile, any thread may ask the first's argument whether the program has no other thread.
  virtual void awaiting(bool (* /*isOnlyThread*/)()) {}
  // The second returns false if the program could not know that on a GPU, and must wait again.
  virtual bool awaited() { return true; }
};

class Tool {
public:
  // Whether allocations should have gaps between them, pools reuse no memory that the tool holds,
  // and the driver keep out of the host's view of memory, so that the tool may protect its pages.
  virtual bool isolatesAllocations() const { return false; }

  virtual void allocated(const AllocationFacts &) {}
  virtual void freed(const AllocationFacts &) {}
  // A place is a device's ordinal, or -1 for the host. The advice is a CUmem_advise.
  virtual void prefetched(uint64_t /*start*/, uint64_t /*bytes*/, int /*place*/) {}
  virtual void advised(uint64_t /*start*/, uint64_t /*bytes*/, int /*advice*/, int /*place*/) {}

  // Never null. The task follows those in `after`, and all that the host has awaited so far.
  virtual std::shared_ptr<TaskObserver>
  queued(const TaskFacts &task, std::span<const std::shared_ptr<TaskObserver>> after) = 0;

  // A call is about to check that it may copy, fill or (with no bytes) free this memory.
  virtual void examining(uint64_t /*start*/, uint64_t /*bytes*/) {}
  // A copy from pageable memory is about to wait for its end, where a GPU may return sooner.
  virtual void stagingCopy() {}
  // A graph's copy has an end in this pageable memory. The copy holds the result while it lasts.
  virtual std::shared_ptr<const void> graphKeeps(uint64_t /*start*/) { return nullptr; }
  // A call is about to fail for this reason, which is a literal.
  virtual void explain(std::string_view /*reason*/) {}
  // The error is a CUresult, or with no call a cudaError_t that the runtime is about to return.
  virtual void callFailed(std::string_view /*call*/, int /*error*/, std::string_view /*name*/) {}

  // In the signal handler, for host code. Returns whether the access should be tried again.
  virtual bool hostFaulted(uint64_t /*address*/, bool /*isWrite*/) { return false; }

protected:
  ~Tool() = default; // A program may use CUDA until its very end.
};

} // namespace cuweft::driver
