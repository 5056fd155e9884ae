// Facts about the CPU device that the PTX front end, the JIT and the executors all rely on.
#pragma once

#include <cstdint>

namespace cuweft::abi {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kMaxBlockThreads = 1024;
inline constexpr unsigned kMaxBlockWarps = kMaxBlockThreads / kWarpSize;
inline constexpr unsigned kWarpgroupWarps = 4;
// After the barriers that a program can name comes one for each warpgroup, which wgmma uses.
inline constexpr unsigned kNamedBarriers = 16;
inline constexpr unsigned kBarrierCount = kNamedBarriers + kMaxBlockWarps / kWarpgroupWarps;
inline constexpr unsigned kMaxClusterBlocks = 16;

// Bit i stands for lane i.
using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

// A shared address is the block's rank in its cluster times kSharedStride, plus an offset.
// As on an H100, the offsets of variables start after a reserved kilobyte.
inline constexpr uint32_t kSharedStart = 1024;
inline constexpr uint32_t kSharedStride = 1 << 24;
inline constexpr uint32_t kMaxSharedBytes = 227 * 1024;

// As on a GPU, the generic address of a local variable is the same in all threads: this plus its
// local address. No memory of the process lies there. jit/scalar/local_pointers.cpp has the rest.
inline constexpr uint64_t kLocalWindow = uint64_t{1} << 47;

// A function pointer is kFunctionBase + kFunctionStride * (the function's index in its module).
inline constexpr uint64_t kFunctionBase = 0x100;
inline constexpr uint64_t kFunctionStride = 16;

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  constexpr uint64_t volume() const { return uint64_t{x} * y * z; }
  constexpr uint32_t operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  friend constexpr bool operator==(const Dim3 &, const Dim3 &) = default;
};

// Why a kernel stopped early. The driver turns each into a sticky error.
enum class Fault : uint32_t {
  None,
  IllegalAddress,
  MisalignedAddress,
  IllegalInstruction,
  InvalidAddressSpace,
  InvalidProgramCounter,
  StackOverflow,
  Trap,
  Assert,
  Deadlock,    // A GPU would hang. The cause has been printed.
  Timeout,     // CUWEFT_TIMEOUT has passed.
  NotCompiled, // The JIT refused the kernel. The cause has been printed.
};

} // namespace cuweft::abi
