// The class that CUDA 11 wrapped round an arrive-wait barrier, before libcu++ had cuda::barrier.
#pragma once

#include "cuda_awbarrier_primitives.h"

#if defined(__CUDACC__)

namespace nvcuda {
namespace experimental {

class awbarrier {
public:
  struct arrival_token {
    __CUWEFT_DEVICE_INLINE unsigned pending_count() const {
      return __mbarrier_token_pending_count(state);
    }

    __mbarrier_token_t state;
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;
  awbarrier &operator=(const awbarrier &) = delete;

  __CUWEFT_HOST_DEVICE_INLINE static unsigned max() { return __mbarrier_maximum_count(); }

  __CUWEFT_DEVICE_INLINE arrival_token arrive() { return {__mbarrier_arrive(&state)}; }
  __CUWEFT_DEVICE_INLINE arrival_token arrive_and_drop() {
    return {__mbarrier_arrive_and_drop(&state)};
  }
  __CUWEFT_DEVICE_INLINE void arrive_and_wait() { wait(arrive()); }

  __CUWEFT_DEVICE_INLINE void wait(arrival_token token) {
    while (!__mbarrier_test_wait(&state, token.state)) {
    }
  }

  __CUWEFT_DEVICE_INLINE bool timed_wait(arrival_token token, unsigned cycles) {
    const long long start = clock64();
    while (!__mbarrier_test_wait(&state, token.state))
      if (clock64() - start >= cycles) return false;
    return true;
  }

  __CUWEFT_DEVICE_INLINE bool try_wait(arrival_token token, unsigned nanoseconds) {
    return __mbarrier_try_wait(&state, token.state, nanoseconds);
  }

  __CUWEFT_DEVICE_INLINE bool try_wait_parity(bool parity, unsigned nanoseconds) {
    return __mbarrier_try_wait_parity(&state, parity, nanoseconds);
  }

  __mbarrier_t state; // Not part of CUDA's interface.
};

__CUWEFT_DEVICE_INLINE void init(awbarrier *barrier, unsigned expected) {
  __mbarrier_init(&barrier->state, expected);
}

__CUWEFT_DEVICE_INLINE void inval(awbarrier *barrier) { __mbarrier_inval(&barrier->state); }

} // namespace experimental
} // namespace nvcuda

#endif
