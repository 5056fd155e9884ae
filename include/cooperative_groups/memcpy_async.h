// Copies that a group makes together, and waits for later.
#pragma once

#include "cooperative_groups.h"
#include "cuda_pipeline_primitives.h"

namespace cooperative_groups {
namespace details {

template <class Piece, class Group>
__CUWEFT_DEVICE_INLINE void copyPieces(const Group &group, void *to, const void *from,
                                       size_t bytes) {
  const bool canOverlap = sizeof(Piece) >= 4 && __isShared(to) && __isGlobal(from);
  for (size_t i = group.thread_rank(); i < bytes / sizeof(Piece); i += group.num_threads()) {
    void *const target = static_cast<Piece *>(to) + i;
    const void *const source = static_cast<const Piece *>(from) + i;
    if (canOverlap)
      __pipeline_memcpy_async(target, source, sizeof(Piece));
    else
      __builtin_memcpy(static_cast<Piece *>(target), static_cast<const Piece *>(source),
                       sizeof(Piece));
  }
}

} // namespace details

// The size is in bytes: an integer, or a cuda::aligned_size_t.
template <class Group, class Element, class Bytes>
__CUWEFT_DEVICE_INLINE void memcpy_async(const Group &group, Element *to, const Element *from,
                                         const Bytes &size) {
  const size_t bytes = size, all = size_t(to) | size_t(from) | bytes;
  if (all % sizeof(uint4) == 0)
    details::copyPieces<uint4>(group, to, from, bytes);
  else if (all % sizeof(unsigned) == 0)
    details::copyPieces<unsigned>(group, to, from, bytes);
  else
    details::copyPieces<char>(group, to, from, bytes);
  __pipeline_commit();
}

// Copies as many elements as both sides have.
template <class Group, class Element, class ToCount, class FromCount>
__CUWEFT_DEVICE_INLINE auto memcpy_async(const Group &group, Element *to, const ToCount &toCount,
                                         const Element *from, const FromCount &fromCount)
    -> decltype(void(size_t(toCount))) {
  const size_t room = toCount, offered = fromCount;
  cooperative_groups::memcpy_async(group, to, from,
                                   (room < offered ? room : offered) * sizeof(Element));
}

template <unsigned Pending, class Group>
__CUWEFT_DEVICE_INLINE void wait_prior(const Group &group) {
  __pipeline_wait_prior(Pending);
  group.sync();
}

template <class Group> __CUWEFT_DEVICE_INLINE void wait(const Group &group) {
  wait_prior<0>(group);
}

} // namespace cooperative_groups
