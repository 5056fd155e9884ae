// The barriers of clusters, of whole grids, and of tiles of several warps. The checker knows the
// last two by the name `cuweft_barriers`, and takes an exchange there for the end of a phase.
#pragma once

#include "cuweft/groups/lanes.h"

namespace cooperative_groups {
namespace details {

// Before compute capability 9.0, each block is a cluster of its own.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define __CUWEFT_CLUSTER_DIM3(name, otherwise)                                                     \
  dim3(__nvvm_read_ptx_sreg_##name##_x(), __nvvm_read_ptx_sreg_##name##_y(),                       \
       __nvvm_read_ptx_sreg_##name##_z())
__CUWEFT_DEVICE_INLINE void arriveInCluster() { __nvvm_barrier_cluster_arrive(); }
__CUWEFT_DEVICE_INLINE void waitInCluster() { __nvvm_barrier_cluster_wait(); }
__CUWEFT_DEVICE_INLINE unsigned ownerOf(void *shared) { return __nvvm_getctarank(shared); }
__CUWEFT_DEVICE_INLINE void *sharedOf(void *own, int rank) { return __nvvm_mapa(own, rank); }
#else
#define __CUWEFT_CLUSTER_DIM3(name, otherwise) otherwise
__CUWEFT_DEVICE_INLINE void arriveInCluster() {}
__CUWEFT_DEVICE_INLINE void waitInCluster() { __syncthreads(); }
__CUWEFT_DEVICE_INLINE unsigned ownerOf(void *) { return 0; }
__CUWEFT_DEVICE_INLINE void *sharedOf(void *own, int) { return own; }
#endif

__CUWEFT_DEVICE_INLINE dim3 blockIndex() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
__CUWEFT_DEVICE_INLINE dim3 gridSize() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
__CUWEFT_DEVICE_INLINE dim3 clusterSize() { return __CUWEFT_CLUSTER_DIM3(cluster_nctaid, dim3()); }
__CUWEFT_DEVICE_INLINE dim3 clusterCount() { return __CUWEFT_CLUSTER_DIM3(nclusterid, gridSize()); }
__CUWEFT_DEVICE_INLINE dim3 clusterIndex() {
  return __CUWEFT_CLUSTER_DIM3(clusterid, blockIndex());
}
__CUWEFT_DEVICE_INLINE dim3 blockIndexInCluster() {
  return __CUWEFT_CLUSTER_DIM3(cluster_ctaid, dim3(0, 0, 0));
}

#undef __CUWEFT_CLUSTER_DIM3

// Unlike __syncthreads, threads may reach it at different places in the code.
__CUWEFT_DEVICE_INLINE void syncBlock() { __nvvm_barrier_sync(0); }

// Drivers put an address in these two registers for a cooperative launch, and 0 for any other.
__CUWEFT_DEVICE_INLINE bool isCooperative() {
  unsigned high, low;
  asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
  return (high | low) != 0;
}

// No documented means gives a launch memory of its own, so a grid borrows a word of a table, chosen
// by %gridid, from the first block's arrival until the last's. A grid that finds the word lent to
// another waits for its turn. The word holds a phase, the grid's tag, and a count of blocks.
class GridBarrier {
public:
  // Returns the phase to wait on, in the block's first thread.
  __CUWEFT_DEVICE_INLINE static unsigned arrive() {
    if (!isCooperative()) __trap();
    syncBlock();
    return rankInBlock() == 0 ? countBlock() : 0;
  }

  __CUWEFT_DEVICE_INLINE static void wait(unsigned phase) {
    if (rankInBlock() == 0) {
      while (phaseOf(peek()) == phase) {
      }
      __threadfence();
    }
    syncBlock();
  }

private:
  using Word = unsigned long long;
  static constexpr unsigned kWords = 256, kTagShift = 20, kPhaseShift = 40;
  static constexpr Word kFieldMask = (1 << kTagShift) - 1;

  __CUWEFT_DEVICE_INLINE static Word gridId() {
    Word id;
    asm("mov.u64 %0, %%gridid;" : "=l"(id));
    return id;
  }

  __CUWEFT_DEVICE_INLINE static Word *word() {
    static Word cuweft_barriers[kWords];
    return &cuweft_barriers[gridId() % kWords];
  }

  __CUWEFT_DEVICE_INLINE static Word peek() { return *static_cast<volatile Word *>(word()); }
  __CUWEFT_DEVICE_INLINE static unsigned phaseOf(Word state) { return state >> kPhaseShift; }

  __CUWEFT_DEVICE_INLINE static Word claim() {
    const Word tag = gridId() / kWords & kFieldMask;
    for (;;) {
      const Word seen = peek();
      if ((seen & kFieldMask) == 0) {
        const Word claimed = Word(phaseOf(seen)) << kPhaseShift | tag << kTagShift | 1;
        if (atomicCAS(word(), seen, claimed) == seen) return claimed;
      } else if ((seen >> kTagShift & kFieldMask) == tag) {
        // The word cannot change hands before this block has been counted.
        return atomicAdd(word(), Word(1)) + 1;
      }
    }
  }

  __CUWEFT_DEVICE_INLINE static unsigned countBlock() {
    __threadfence();
    const Word state = claim();
    if ((state & kFieldMask) == volume<Word>(gridSize())) {
      __threadfence();
      atomicExch(word(), Word(phaseOf(state) + 1) << kPhaseShift);
    }
    return phaseOf(state);
  }
};

// Tiles of different sizes may wait at once, and a block has too few named barriers for all of
// them. Each tile counts its warps in shared memory instead.
class TileBarrier {
public:
  // The whole block calls it, before any tile waits.
  __CUWEFT_DEVICE_INLINE static void reset() {
    syncBlock();
    if (rankInBlock() < kWarpSize) counts()[lane()] = 0;
    syncBlock();
  }

  __CUWEFT_DEVICE_INLINE static void sync(unsigned tileThreads) {
    __syncwarp();
    if (lane() == 0) {
      const unsigned warps = tileThreads / kWarpSize;
      // Tiles are numbered as the nodes of a binary heap.
      unsigned *const count = counts() + (kMaxBlockThreads + rankInBlock()) / tileThreads;
      __threadfence_block();
      const unsigned state = atomicAdd_block(count, 1u) + 1, phase = state >> kPhaseShift;
      if (state - (phase << kPhaseShift) == warps) {
        __threadfence_block();
        atomicExch_block(count, (phase + 1) << kPhaseShift);
      }
      while (*static_cast<volatile unsigned *>(count) >> kPhaseShift == phase) {
      }
      __threadfence_block();
    }
    __syncwarp();
  }

private:
  static constexpr unsigned kMaxBlockThreads = 1024, kPhaseShift = 8;

  __CUWEFT_DEVICE_INLINE static unsigned *counts() {
    __shared__ unsigned cuweft_barriers[kMaxBlockThreads / kWarpSize];
    return cuweft_barriers;
  }
};

} // namespace details
} // namespace cooperative_groups
