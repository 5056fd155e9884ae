// The contract between a compiled kernel and the CPU device that runs it.
// Cached code is keyed by the JIT's build, so this may change freely.
#pragma once

#include "abi/device.h"
#include "abi/services.h"

#include <cstddef>

namespace cuweft::abi {

// Values that are the same for a whole block. Those with axes are consecutive: x, y, z.
enum class BlockValue : unsigned {
  BlockIndexX,
  BlockIndexY,
  BlockIndexZ,
  BlockSizeX,
  BlockSizeY,
  BlockSizeZ,
  GridSizeX,
  GridSizeY,
  GridSizeZ,
  ClusterSizeX,
  ClusterSizeY,
  ClusterSizeZ, // 1 without clusters.
  HasClusters,
  DynamicSharedBytes,
  GridId,
  Multiprocessor,
  MultiprocessorCount,
  SharedOrigin,     // Add it to a variable's offset to get its shared address.
  SharedWindow,     // The generic address of shared address 0.
  ParameterWindow,  // The generic address of parameter offset 0.
  LocalWindowBytes, // How far a thread's LocalWindow reaches.
  LocalMemory,      // The generic address of the first thread's local memory.
  GridWorkspace,    // The address that only a cooperative launch has, or 0.
  ViewOffset,       // These three are those of cpu::View.
  HostPageEntries,
  HostPageMask,
  Count,
};

enum class WarpReduction : unsigned {
  Add,
  SignedMin,
  SignedMax,
  UnsignedMin,
  UnsignedMax,
  And,
  Or,
  Xor
};

// Why lanes park. The operands that each posts in the Exchange are in brackets.
enum class Wait : uint32_t {
  Exit, // For good: a fiber leaves from inside a call.
  Yield,
  BlockBarrier,  // Barrier 0, of all threads, with no vote.
  Barrier,       // (threads, vote, id)
  BarrierArrive, // (threads, -, id)
  ClusterArrive,
  ClusterWait,
  Read,    // (members, value, lane)
  Ballot,  // (members, vote)
  Match,   // (members, value)
  Reduce,  // (members, value, reduction)
  Service, // (all lanes, service, detail), and the words
  ActiveMask,
  Call, // The lanes have parked in a callee, and resume here once they have returned from it.
};

constexpr bool isWarpOperation(Wait wait) { return wait >= Wait::Read && wait <= Wait::Service; }

// Where the lanes of one warp leave operands for each other, and find their results.
struct alignas(64) Exchange {
  uint32_t members[kWarpSize], value[kWarpSize], argument[kWarpSize];
  uint32_t result[kWarpSize];
  uint32_t words[kWarpServiceWords][kWarpSize];
  LaneMask exited; // Also the lanes that a partial warp never had.
};

struct BlockContext;
struct Filter;

struct Callbacks {
  // Under Execution::Warps, records the lanes as parked; under Threads, returns when they resume.
  void (*park)(BlockContext *, uint32_t warp, LaneMask, Wait, uint32_t point, uint32_t scalarBytes);
  // Performs a warp operation among lanes that are all present.
  void (*exchange)(BlockContext *, uint32_t warp, LaneMask, Wait);
  void (*serve)(BlockContext *, uint32_t warp, LaneMask, Service);
  void (*fault)(Fault);
  // Only observed code calls these two, and the second only under Execution::Blocks.
  void (*emptyLog)(BlockContext *);
  void (*passBarrier)(BlockContext *);
};

struct BlockContext {
  uint64_t values[size_t(BlockValue::Count)];
  const std::byte *parameters;
  const uint64_t *symbols;
  std::byte *shared; // Where shared address 0 is.
  std::byte *local;  // Each thread's local memory in turn.
  std::byte *frames; // What each warp's parked lanes have saved; under Threads, the stacks.
  Exchange *exchanges;
  // Where the next event goes (abi/observation.h). The log is emptied once it passes its limit.
  std::byte *logEnd, *logLimit;
  const Filter *filters; // By site.
  std::byte *stackLimit; // A function that recurses faults if the native stack is below this.
  Callbacks callbacks;
  alignas(64) uint64_t serviceWords[kServiceWords][kWarpSize];
};

// Shared and local memory have this much to spare on both sides, so that a warp may load a whole
// vector where only some of its lanes have a valid address.
inline constexpr uint32_t kVectorSlack = 1024;

// What a thread's stack keeps free for the callbacks.
inline constexpr uint32_t kCallbackStackBytes = 48 * 1024;

enum class Execution : uint32_t {
  Blocks,  // Warp executor. Only whole warps ever wait, so the code schedules them itself.
  Warps,   // Warp executor. The device's scheduler resumes groups of lanes.
  Threads, // Thread executor.
};

// A resume point is an index into the code, plus kPointsPerLevel for each call that it lies within.
inline constexpr uint32_t kPointsPerLevel = 1 << 20, kMostLevels = 4095;

// Where a lane goes on when it has returned to a level. The scheduler keeps this at the end of the
// lane's slot for that level.
struct SuspendedCall {
  uint32_t point, scalarBytes;
};

// Runs `count` blocks that follow each other along x.
using BlocksEntry = void(BlockContext *, uint32_t count);
// Runs the lanes from a resume point, where 0 is the start, until all have parked or exited. If the
// point is in a callee, they may also return from that, and the result has the lanes that did.
using WarpsEntry = LaneMask(BlockContext *, uint32_t warp, uint32_t point, LaneMask);
using ThreadsEntry = void(BlockContext *, uint32_t rank);

// A compiled kernel is a shared object that exports this under kKernelInfoSymbol.
struct KernelInfo {
  Execution execution;
  uint32_t localBytes; // A thread's.
  uint32_t frameBytes; // A warp's.
  // A frame begins with a slot of this size for each level of calls and each lane. A parked group
  // keeps the values that its lanes share in the slot of its lowest lane.
  uint32_t scalarBytes;
  uint32_t stackBytes; // Of the native stack that recursion needs, or 0.
  void *entry;
  const char *note; // Why the kernel runs as it does.
};
inline constexpr char kKernelInfoSymbol[] = "weft_kernel";

} // namespace cuweft::abi
