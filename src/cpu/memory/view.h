// How the kernels of one device see memory.
#pragma once

#include <cstdint>

namespace cuweft::cpu {

// Kernels reach a pointer's memory at pointer + offset, where only their device's memory is mapped.
struct View {
  int64_t offset = 0;
  // While host memory is registered, pointers outside the arena are used as they are.
  bool reachesHost = false;
  uint64_t arenaStart = 0, arenaBytes = 0;

  template <class T = void> T *resolve(uint64_t pointer) const {
    const bool asItIs = reachesHost && pointer - arenaStart >= arenaBytes;
    return reinterpret_cast<T *>(asItIs ? pointer : pointer + offset);
  }

  // The pointer by which kernels reach our own memory outside the arena, such as shared memory.
  uint64_t pointerTo(const void *memory) const {
    return reinterpret_cast<uint64_t>(memory) - (reachesHost ? 0 : offset);
  }
};

View viewOf(int device);

} // namespace cuweft::cpu
