// Barriers in shared memory, at which arriving and waiting are separate steps. They need compute
// capability 8.0.
#pragma once

#include "cuda_runtime.h"

typedef unsigned long __mbarrier_t;
typedef unsigned long __mbarrier_token_t;

#if defined(__CUDACC__)

namespace __cuweft {

__CUWEFT_DEVICE_INLINE unsigned sharedAddress(const void *pointer) {
  return unsigned(__cvta_generic_to_shared(pointer));
}

} // namespace __cuweft

__CUWEFT_HOST_DEVICE unsigned __mbarrier_maximum_count() { return (1 << 20) - 1; }

__CUWEFT_DEVICE_INLINE void __mbarrier_init(__mbarrier_t *barrier, unsigned expected) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(__cuweft::sharedAddress(barrier)),
               "r"(expected)
               : "memory");
}

__CUWEFT_DEVICE_INLINE void __mbarrier_inval(__mbarrier_t *barrier) {
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(__cuweft::sharedAddress(barrier))
               : "memory");
}

#define __CUWEFT_MBARRIER_ARRIVE(name, operation)                                                  \
  __CUWEFT_DEVICE_INLINE __mbarrier_token_t name(__mbarrier_t *barrier) {                          \
    __mbarrier_token_t token;                                                                      \
    asm volatile("mbarrier." operation ".shared.b64 %0, [%1];"                                     \
                 : "=l"(token)                                                                     \
                 : "r"(__cuweft::sharedAddress(barrier))                                           \
                 : "memory");                                                                      \
    return token;                                                                                  \
  }

__CUWEFT_MBARRIER_ARRIVE(__mbarrier_arrive, "arrive")
__CUWEFT_MBARRIER_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")

#undef __CUWEFT_MBARRIER_ARRIVE

#define __CUWEFT_MBARRIER_TEST(operation, operands, ...)                                           \
  unsigned done;                                                                                   \
  asm volatile("{ .reg .pred p; mbarrier." operation ".shared.b64 p, [%1], " operands              \
               "; selp.u32 %0, 1, 0, p; }"                                                         \
               : "=r"(done)                                                                        \
               : "r"(__cuweft::sharedAddress(barrier)), __VA_ARGS__                                \
               : "memory");                                                                        \
  return done

__CUWEFT_DEVICE_INLINE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
  __CUWEFT_MBARRIER_TEST("test_wait", "%2", "l"(token));
}

__CUWEFT_DEVICE_INLINE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity) {
  __CUWEFT_MBARRIER_TEST("test_wait.parity", "%2", "r"(unsigned(parity)));
}

__CUWEFT_DEVICE_INLINE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                                unsigned nanoseconds) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
  return __mbarrier_test_wait(barrier, token);
#else
  __CUWEFT_MBARRIER_TEST("try_wait", "%2, %3", "l"(token), "r"(nanoseconds));
#endif
}

__CUWEFT_DEVICE_INLINE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity,
                                                       unsigned nanoseconds) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
  return __mbarrier_test_wait_parity(barrier, parity);
#else
  __CUWEFT_MBARRIER_TEST("try_wait.parity", "%2, %3", "r"(unsigned(parity)), "r"(nanoseconds));
#endif
}

#undef __CUWEFT_MBARRIER_TEST

__CUWEFT_DEVICE_INLINE unsigned __mbarrier_token_pending_count(__mbarrier_token_t token) {
  unsigned count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}

#endif
