// The groups of several blocks: clusters and the grid.
#pragma once

#include "cuweft/groups/block.h"

namespace cooperative_groups {

class cluster_group : public thread_group {
public:
  struct arrival_token {};

  __CUWEFT_DEVICE_INLINE cluster_group() : thread_group(details::Extent::Cluster) {}

  __CUWEFT_DEVICE_INLINE static void sync() { barrier_wait(barrier_arrive()); }
  __CUWEFT_DEVICE_INLINE static arrival_token barrier_arrive() {
    details::arriveInCluster();
    return {};
  }
  __CUWEFT_DEVICE_INLINE static void barrier_wait(arrival_token && = {}) {
    details::waitInCluster();
  }

  __CUWEFT_DEVICE_INLINE static dim3 block_index() { return details::blockIndexInCluster(); }
  __CUWEFT_DEVICE_INLINE static dim3 dim_blocks() { return details::clusterSize(); }
  __CUWEFT_DEVICE_INLINE static unsigned block_rank() {
    return details::linearIndex<unsigned>(block_index(), dim_blocks());
  }
  __CUWEFT_DEVICE_INLINE static unsigned num_blocks() {
    return details::volume<unsigned>(dim_blocks());
  }

  __CUWEFT_DEVICE_INLINE static dim3 thread_index() {
    return details::threadIndexAfter(block_index());
  }
  __CUWEFT_DEVICE_INLINE static dim3 dim_threads() { return details::threadsIn(dim_blocks()); }
  __CUWEFT_DEVICE_INLINE static unsigned thread_rank() {
    return block_rank() * details::blockThreads() + details::rankInBlock();
  }
  __CUWEFT_DEVICE_INLINE static unsigned num_threads() {
    return num_blocks() * details::blockThreads();
  }
  __CUWEFT_DEVICE_INLINE static unsigned size() { return num_threads(); }

  __CUWEFT_DEVICE_INLINE static unsigned query_shared_rank(const void *shared) {
    return details::ownerOf(const_cast<void *>(shared));
  }

  template <class Value>
  __CUWEFT_DEVICE_INLINE static Value *map_shared_rank(Value *own, int rank) {
    return static_cast<Value *>(details::sharedOf((void *)own, rank));
  }
};

__CUWEFT_DEVICE_INLINE cluster_group this_cluster() { return {}; }

class grid_group : public thread_group {
  using Count = unsigned long long;

public:
  using arrival_token = unsigned;

  __CUWEFT_DEVICE_INLINE grid_group() : thread_group(details::Extent::Grid) {}

  __CUWEFT_DEVICE_INLINE static bool is_valid() { return details::isCooperative(); }

  __CUWEFT_DEVICE_INLINE static void sync() { barrier_wait(barrier_arrive()); }
  __CUWEFT_DEVICE_INLINE static arrival_token barrier_arrive() {
    return details::GridBarrier::arrive();
  }
  __CUWEFT_DEVICE_INLINE static void barrier_wait(arrival_token &&token) {
    details::GridBarrier::wait(token);
  }

  __CUWEFT_DEVICE_INLINE static dim3 cluster_index() { return details::clusterIndex(); }
  __CUWEFT_DEVICE_INLINE static dim3 dim_clusters() { return details::clusterCount(); }
  __CUWEFT_DEVICE_INLINE static Count cluster_rank() {
    return details::linearIndex<Count>(cluster_index(), dim_clusters());
  }
  __CUWEFT_DEVICE_INLINE static Count num_clusters() {
    return details::volume<Count>(dim_clusters());
  }

  __CUWEFT_DEVICE_INLINE static dim3 block_index() { return details::blockIndex(); }
  __CUWEFT_DEVICE_INLINE static dim3 dim_blocks() { return details::gridSize(); }
  __CUWEFT_DEVICE_INLINE static dim3 group_dim() { return dim_blocks(); }
  __CUWEFT_DEVICE_INLINE static Count block_rank() {
    return details::linearIndex<Count>(block_index(), dim_blocks());
  }
  __CUWEFT_DEVICE_INLINE static Count num_blocks() { return details::volume<Count>(dim_blocks()); }

  __CUWEFT_DEVICE_INLINE static dim3 thread_index() {
    return details::threadIndexAfter(block_index());
  }
  __CUWEFT_DEVICE_INLINE static dim3 dim_threads() { return details::threadsIn(dim_blocks()); }
  __CUWEFT_DEVICE_INLINE static Count thread_rank() {
    return block_rank() * details::blockThreads() + details::rankInBlock();
  }
  __CUWEFT_DEVICE_INLINE static Count num_threads() {
    return num_blocks() * details::blockThreads();
  }
  __CUWEFT_DEVICE_INLINE static Count size() { return num_threads(); }
};

__CUWEFT_DEVICE_INLINE grid_group this_grid() { return {}; }

#define __CUWEFT_BY_EXTENT(Result, member)                                                         \
  __CUWEFT_DEVICE_INLINE Result thread_group::member() const {                                     \
    switch (state_.extent) {                                                                       \
    case details::Extent::Lanes: return coalesced_group(state_.members).member();                  \
    case details::Extent::Block: return thread_block::member();                                    \
    case details::Extent::Cluster: return cluster_group::member();                                 \
    default: return grid_group::member();                                                          \
    }                                                                                              \
  }

__CUWEFT_BY_EXTENT(void, sync)
__CUWEFT_BY_EXTENT(unsigned long long, thread_rank)
__CUWEFT_BY_EXTENT(unsigned long long, num_threads)

#undef __CUWEFT_BY_EXTENT

} // namespace cooperative_groups
