// How the kernels of one device see memory.
#pragma once

#include "abi/host_pages.h"

namespace cuweft::cpu {

// Kernels reach a pointer's memory at pointer + offset, where only their device's memory is mapped.
struct View {
  int64_t offset = 0;
  // Pointers to registered memory are used as they are.
  abi::HostPageTable hostPages;
  uint64_t arenaStart = 0, arenaBytes = 0;
  // So are all others outside the arena, for a debugger that has made sure of them.
  bool reachesHost = false;

  template <class T = void> T *resolve(uint64_t pointer) const {
    const bool asItIs =
        reachesHost ? pointer - arenaStart >= arenaBytes : hostPages.isOpen(pointer);
    return reinterpret_cast<T *>(asItIs ? pointer : pointer + offset);
  }

  // The pointer by which kernels reach our own memory outside the arena, such as shared memory.
  uint64_t pointerTo(const void *memory) const {
    return reinterpret_cast<uint64_t>(memory) - (reachesHost ? 0 : offset);
  }
};

View viewOf(int device);

} // namespace cuweft::cpu
