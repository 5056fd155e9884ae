// The device that programs see: an H100 SXM, but for its number of multiprocessors.
#pragma once

#include "abi/device.h"
#include "cpu/base/worker_pool.h"
#include "support/alignment.h"

#include <algorithm>

namespace cuweft::cpu {

inline constexpr uint64_t kH100Multiprocessors = 132;

// What the device reports: enough that the cooperative grids of common programs fit, and few enough
// that a grid sized to fill it stays light. How many blocks run at once does not depend on it.
inline unsigned multiprocessorCount() { return std::max(workerCount(), 16U); }

// How many blocks each resource of a multiprocessor has room for.
struct Occupancy {
  static constexpr uint64_t kBlocks = 32, kWarps = 64, kSharedBytes = 228 * 1024, kSharedUnit = 128;
  static constexpr uint64_t kRegisters = 65536;

  // What a block takes, when it declares and asks for this many bytes.
  static constexpr uint64_t sharedBytesTaken(uint64_t bytes) {
    return roundUp(abi::kSharedStart + bytes, kSharedUnit);
  }

  constexpr Occupancy(uint64_t threads, uint64_t registers = 1, uint64_t sharedBytes = 0,
                      uint64_t carveout = kSharedBytes)
      : blockWarps(divideRoundingUp(threads, abi::kWarpSize)), byWarps(kWarps / blockWarps),
        byRegisters(warpsThatFit(registers) / blockWarps),
        bySharedMemory(carveout / sharedBytesTaken(sharedBytes)) {}

  constexpr uint64_t blocks() const {
    return std::min({kBlocks, byWarps, byRegisters, bySharedMemory});
  }
  constexpr double percent() const { return 100.0 * double(blocks() * blockWarps) / kWarps; }

  uint64_t blockWarps, byWarps, byRegisters, bySharedMemory;

private:
  // Registers are handed out to each warp in multiples of a unit, from one of four equal files.
  static constexpr uint64_t warpsThatFit(uint64_t registers) {
    constexpr uint64_t kFiles = 4, kFileRegisters = kRegisters / kFiles, kUnit = 256;
    return kFileRegisters / roundUp(registers * abi::kWarpSize, kUnit) * kFiles;
  }
};

} // namespace cuweft::cpu
