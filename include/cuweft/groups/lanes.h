// What groups need of the hardware: where a thread is, and how the lanes of a warp exchange values.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {
namespace details {

constexpr unsigned kWarpSize = 32, kAllLanes = ~0u;

template <class Value> using Plain = __remove_cvref(Value);

__CUWEFT_DEVICE_INLINE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__CUWEFT_DEVICE_INLINE unsigned lanesBelow() { return __nvvm_read_ptx_sreg_lanemask_lt(); }

template <class Result> __CUWEFT_DEVICE_INLINE Result volume(dim3 size) {
  return Result(size.x) * size.y * size.z;
}

template <class Result> __CUWEFT_DEVICE_INLINE Result linearIndex(dim3 index, dim3 size) {
  return (Result(index.z) * size.y + index.y) * size.x + index.x;
}

__CUWEFT_DEVICE_INLINE dim3 threadIndex() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
__CUWEFT_DEVICE_INLINE dim3 blockSize() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
__CUWEFT_DEVICE_INLINE unsigned blockThreads() { return volume<unsigned>(blockSize()); }
__CUWEFT_DEVICE_INLINE unsigned rankInBlock() {
  return linearIndex<unsigned>(threadIndex(), blockSize());
}

// The threads in so many blocks, along each axis.
__CUWEFT_DEVICE_INLINE dim3 threadsIn(dim3 blocks) {
  return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
}

__CUWEFT_DEVICE_INLINE dim3 threadIndexAfter(dim3 blocks) {
  const dim3 before = threadsIn(blocks);
  return dim3(before.x + threadIdx.x, before.y + threadIdx.y, before.z + threadIdx.z);
}

// The lane of the member with this rank.
__CUWEFT_DEVICE_INLINE unsigned laneOfRank(unsigned members, unsigned rank) {
  if (members == kAllLanes) return rank;
  unsigned found = 0;
#pragma unroll
  for (unsigned step = kWarpSize / 2; step != 0; step /= 2)
    if (unsigned(__popc(members & ((1u << (found + step)) - 1))) <= rank) found += step;
  return found;
}

// Turns a bit for each lane into a bit for each member.
__CUWEFT_DEVICE_INLINE unsigned byRank(unsigned members, unsigned lanes) {
  if (members == kAllLanes) return lanes;
  unsigned ranks = 0;
  for (lanes &= members; lanes != 0; lanes &= lanes - 1)
    ranks |= 1u << __popc(members & ((lanes & -lanes) - 1));
  return ranks;
}

// A shuffle moves 32 bits, so larger values go a word at a time.
template <class Value, class Shuffle>
__CUWEFT_DEVICE_INLINE Value shuffleWords(Value value, Shuffle shuffle) {
  unsigned words[(sizeof(Value) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
  for (unsigned &word : words) word = shuffle(word);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof value);
  return value;
}

// The operations that tiles and coalesced groups share. The group tells its lanes, and how a mask
// of lanes becomes a mask of ranks.
template <class Group> class Votes {
public:
  __CUWEFT_DEVICE_INLINE int any(int vote) const { return __any_sync(group().members(), vote); }
  __CUWEFT_DEVICE_INLINE int all(int vote) const { return __all_sync(group().members(), vote); }

  __CUWEFT_DEVICE_INLINE unsigned ballot(int vote) const {
    return group().ranksOf(__ballot_sync(group().members(), vote));
  }

  template <class Value> __CUWEFT_DEVICE_INLINE unsigned match_any(Value value) const {
    return group().ranksOf(__match_any_sync(group().members(), value));
  }

  template <class Value> __CUWEFT_DEVICE_INLINE unsigned match_all(Value value, int &same) const {
    return group().ranksOf(__match_all_sync(group().members(), value, &same));
  }

private:
  __CUWEFT_DEVICE_INLINE const Group &group() const { return static_cast<const Group &>(*this); }
};

} // namespace details
} // namespace cooperative_groups
