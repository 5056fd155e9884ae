// Cooperative groups: sets of threads, from one thread to the whole grid, that work together.
#pragma once

#if defined(__CUDACC__)

#include "cuweft/groups/block.h"
#include "cuweft/groups/grid.h"
#include "cuweft/groups/partition.h"
#include "cuweft/groups/tile.h"

namespace cooperative_groups {

template <class Group> __CUWEFT_DEVICE_INLINE void sync(const Group &group) { group.sync(); }
template <class Group> __CUWEFT_DEVICE_INLINE void synchronize(const Group &group) { group.sync(); }

template <class Group>
__CUWEFT_DEVICE_INLINE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
__CUWEFT_DEVICE_INLINE auto group_size(const Group &group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
__CUWEFT_DEVICE_INLINE void invoke_one(const Group &group, Function &&function,
                                       Arguments &&...arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__CUWEFT_DEVICE_INLINE auto invoke_one_broadcast(const Group &group, Function &&function,
                                                 Arguments &&...arguments)
    -> details::Plain<decltype(function(static_cast<Arguments &&>(arguments)...))> {
  details::Plain<decltype(function(static_cast<Arguments &&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}

// Where CUDA 11 kept the tiles of several warps.
namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
template <unsigned Bytes = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<MaxBlockSize>;
} // namespace experimental

} // namespace cooperative_groups

#endif
