// The class that CUDA 11 wrapped round asynchronous copies, before libcu++ had cuda::pipeline.
#pragma once

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#if defined(__CUDACC__)

namespace nvcuda {
namespace experimental {

class pipeline {
public:
  __CUWEFT_DEVICE_INLINE pipeline() {}
  pipeline(const pipeline &) = delete;
  pipeline &operator=(const pipeline &) = delete;

  // Returns the number of the batch that it closes.
  __CUWEFT_DEVICE_INLINE size_t commit() {
    __pipeline_commit();
    return batches_++;
  }

  __CUWEFT_DEVICE_INLINE void wait(size_t batch) {
    __pipeline_wait_prior(batch < batches_ ? batches_ - 1 - batch : 0);
  }

  __CUWEFT_DEVICE_INLINE void commit_and_wait() { wait(commit()); }

  template <unsigned Pending> __CUWEFT_DEVICE_INLINE void wait_prior() {
    __pipeline_wait_prior(Pending);
  }

  __CUWEFT_DEVICE_INLINE void arrive_on(awbarrier &barrier) {
    __pipeline_arrive_on(&barrier.state);
  }

private:
  size_t batches_ = 0;
};

template <size_t Count, class Element>
__CUWEFT_DEVICE_INLINE Element (*segment(Element *first))
    [Count] { return reinterpret_cast<Element(*)[Count]>(first); }

// What the source lacks of the destination's size is cleared.
template <class Element, size_t ToCount, size_t FromCount>
__CUWEFT_DEVICE_INLINE
    void memcpy_async(Element (*to)[ToCount], const Element (*from)[FromCount], pipeline &) {
  static_assert(FromCount <= ToCount, "the source is larger than the destination");
  constexpr size_t kBytes = sizeof *to;
  if ((kBytes == 4 || kBytes == 8 || kBytes == 16) && (size_t(to) | size_t(from)) % kBytes == 0 &&
      __isShared(to) && __isGlobal(from))
    return __pipeline_memcpy_async(to, from, kBytes, kBytes - sizeof *from);
  for (size_t i = 0; i < ToCount; ++i) (*to)[i] = i < FromCount ? (*from)[i] : Element();
}

template <class Element>
__CUWEFT_DEVICE_INLINE void memcpy_async(Element &to, const Element &from, pipeline &batches) {
  memcpy_async(segment<1>(&to), segment<1>(&from), batches);
}

} // namespace experimental
} // namespace nvcuda

#endif
