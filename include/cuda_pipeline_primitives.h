// Asynchronous copies from global to shared memory. Before compute capability 8.0 they are plain
// copies, and there is nothing to wait for.
#pragma once

#include "cuda_awbarrier_primitives.h"

#if defined(__CUDACC__)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800

// Copies 4, 8 or 16 bytes, aligned to their size. The last `zeroBytes` are cleared, not read.
__CUWEFT_DEVICE_INLINE void __pipeline_memcpy_async(void *toShared, const void *fromGlobal,
                                                    size_t bytes, size_t zeroBytes = 0) {
#define __CUWEFT_COPY(cache, size)                                                                 \
  asm volatile("cp.async." cache ".shared.global [%0], [%1], " #size                               \
               ", %2;" ::"r"(__cuweft::sharedAddress(toShared)),                                   \
               "l"(__cvta_generic_to_global(fromGlobal)), "r"(unsigned(size - zeroBytes))          \
               : "memory")
  switch (bytes) {
  case 4: __CUWEFT_COPY("ca", 4); break;
  case 8: __CUWEFT_COPY("ca", 8); break;
  case 16: __CUWEFT_COPY("cg", 16); break;
  default: __trap();
  }
#undef __CUWEFT_COPY
}

__CUWEFT_DEVICE_INLINE void __pipeline_commit() {
  asm volatile("cp.async.commit_group;" ::: "memory");
}

// The instruction takes a constant. Waiting for more batches than were asked for is harmless.
__CUWEFT_DEVICE_INLINE void __pipeline_wait_prior(size_t pending) {
#define __CUWEFT_WAIT(count)                                                                       \
  case count: asm volatile("cp.async.wait_group " #count ";" ::: "memory"); break;
  switch (pending < 7 ? pending : 7) {
    __CUWEFT_WAIT(0)
    __CUWEFT_WAIT(1)
    __CUWEFT_WAIT(2)
    __CUWEFT_WAIT(3)
    __CUWEFT_WAIT(4)
    __CUWEFT_WAIT(5)
    __CUWEFT_WAIT(6)
    __CUWEFT_WAIT(7)
  }
#undef __CUWEFT_WAIT
}

__CUWEFT_DEVICE_INLINE void __pipeline_arrive_on(__mbarrier_t *barrier) {
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(__cuweft::sharedAddress(barrier))
               : "memory");
}

#else

__CUWEFT_DEVICE_INLINE void __pipeline_memcpy_async(void *toShared, const void *fromGlobal,
                                                    size_t bytes, size_t zeroBytes = 0) {
  __builtin_memcpy(toShared, fromGlobal, bytes - zeroBytes);
  __builtin_memset(static_cast<char *>(toShared) + bytes - zeroBytes, 0, zeroBytes);
}

__CUWEFT_DEVICE_INLINE void __pipeline_commit() {}
__CUWEFT_DEVICE_INLINE void __pipeline_wait_prior(size_t) {}
__CUWEFT_DEVICE_INLINE void __pipeline_arrive_on(__mbarrier_t *) {}

#endif

#endif
