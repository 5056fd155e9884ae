// The group of any kind, the thread block, and the group of some lanes of one warp.
#pragma once

#include "cuweft/groups/barriers.h"

namespace cooperative_groups {
namespace details {

enum class Extent : unsigned { Lanes, Block, Cluster, Grid };

// What a group is made from.
struct GroupState {
  Extent extent;
  unsigned members; // Of a group of lanes.
  unsigned metaRank, metaSize;
};

} // namespace details

// Each kind of group hides these members with its own, which need not ask what they are.
class thread_group {
public:
  __CUWEFT_DEVICE_INLINE explicit thread_group(details::GroupState state) : state_(state) {}

  __CUWEFT_DEVICE_INLINE void sync() const;
  __CUWEFT_DEVICE_INLINE unsigned long long thread_rank() const;
  __CUWEFT_DEVICE_INLINE unsigned long long num_threads() const;
  __CUWEFT_DEVICE_INLINE unsigned long long size() const { return num_threads(); }

protected:
  __CUWEFT_DEVICE_INLINE explicit thread_group(details::Extent extent) : state_{extent, 0, 0, 1} {}

  friend __device__ thread_group tiled_partition(const thread_group &parent, unsigned size);

  details::GroupState state_;
};

class thread_block : public thread_group {
public:
  struct arrival_token {};

  __CUWEFT_DEVICE_INLINE thread_block() : thread_group(details::Extent::Block) {}

  __CUWEFT_DEVICE_INLINE static void sync() { details::syncBlock(); }
  __CUWEFT_DEVICE_INLINE static arrival_token barrier_arrive() { return {}; }
  __CUWEFT_DEVICE_INLINE static void barrier_wait(arrival_token &&) { sync(); }

  __CUWEFT_DEVICE_INLINE static unsigned thread_rank() { return details::rankInBlock(); }
  __CUWEFT_DEVICE_INLINE static unsigned num_threads() { return details::blockThreads(); }
  __CUWEFT_DEVICE_INLINE static unsigned size() { return num_threads(); }
  __CUWEFT_DEVICE_INLINE static dim3 thread_index() { return details::threadIndex(); }
  __CUWEFT_DEVICE_INLINE static dim3 group_index() { return details::blockIndex(); }
  __CUWEFT_DEVICE_INLINE static dim3 dim_threads() { return details::blockSize(); }
  __CUWEFT_DEVICE_INLINE static dim3 group_dim() { return dim_threads(); }
};

__CUWEFT_DEVICE_INLINE thread_block this_thread_block() { return {}; }

// Programs declare this for tiles of several warps. Ours find their own shared memory.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

template <unsigned MaxBlockSize>
__CUWEFT_DEVICE_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return {};
}

class coalesced_group : public thread_group, public details::Votes<coalesced_group> {
public:
  __CUWEFT_DEVICE_INLINE explicit coalesced_group(unsigned lanes, unsigned metaRank = 0,
                                                  unsigned metaSize = 1)
      : thread_group({details::Extent::Lanes, lanes, metaRank, metaSize}) {}

  __CUWEFT_DEVICE_INLINE void sync() const { __syncwarp(members()); }

  __CUWEFT_DEVICE_INLINE unsigned thread_rank() const {
    return __popc(members() & details::lanesBelow());
  }
  __CUWEFT_DEVICE_INLINE unsigned num_threads() const { return __popc(members()); }
  __CUWEFT_DEVICE_INLINE unsigned size() const { return num_threads(); }
  __CUWEFT_DEVICE_INLINE unsigned meta_group_rank() const { return state_.metaRank; }
  __CUWEFT_DEVICE_INLINE unsigned meta_group_size() const { return state_.metaSize; }

  template <class Value> __CUWEFT_DEVICE_INLINE Value shfl(Value value, unsigned rank) const {
    const unsigned source = details::laneOfRank(members(), rank);
    return details::shuffleWords(
        value, [&](unsigned word) { return __shfl_sync(members(), word, source); });
  }

  template <class Value> __CUWEFT_DEVICE_INLINE Value shfl_up(Value value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }

  template <class Value> __CUWEFT_DEVICE_INLINE Value shfl_down(Value value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < num_threads() - thread_rank() ? delta : 0));
  }

  // Not part of CUDA's interface.
  __CUWEFT_DEVICE_INLINE unsigned members() const { return state_.members; }
  __CUWEFT_DEVICE_INLINE unsigned ranksOf(unsigned lanes) const {
    return details::byRank(members(), lanes);
  }
};

__CUWEFT_DEVICE_INLINE coalesced_group coalesced_threads() {
  return coalesced_group(__activemask());
}

} // namespace cooperative_groups
