// The contract between a kernel that is compiled for the debugger and the CPU device.
//
// Such a kernel runs on the thread executor, and the last word of each stack points at the thread's
// DebugThread. It never parks: it pauses, at every statement and at every wait.
#pragma once

#include "abi/kernel.h"

namespace cuweft::abi {

// What a thread is about to do when it pauses.
enum class Pause : uint32_t {
  Statement,
  Step, // A store that others can see, or what follows a call.
  Poll,
  Wait,  // The detail is a Wait, whose operands are posted.
  Fault, // The detail is a Fault. The thread never goes on.
};

// How a pause ends. After all but the first, the thread at once repeats the same pause.
enum class Resume : uint32_t {
  Go,
  Again,
  Announce, // Of a statement: pass over the instruction at which gdb puts its breakpoints.
};

// The DWARF of a kernel reads these fields.
struct DebugThread {
  Dim3 threadIndex, blockIndex, blockSize, gridSize;
  const uint64_t *symbols;
  std::byte *shared; // Add a variable's offset to get its place.
  uint64_t dynamicSharedBytes;
  // debug/dwarf/host_dwarf.h describes the frame record. Within a function, `order` grows with the
  // place of the pause in the code.
  Resume (*pause)(DebugThread *, std::byte *const *frameRecord, Pause, uint32_t detail,
                  uint32_t order);
  // Where the memory of a generic or global address is.
  void *(*resolve)(DebugThread *, uint64_t address);
};

} // namespace cuweft::abi
