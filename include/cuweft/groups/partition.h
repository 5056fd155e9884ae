// Dividing a group into smaller ones.
#pragma once

#include "cuweft/groups/grid.h"
#include "cuweft/groups/tile.h"

namespace cooperative_groups {
namespace details {

__CUWEFT_DEVICE_INLINE unsigned tilesIn(unsigned threads, unsigned size) {
  return (threads + size - 1) / size;
}

__CUWEFT_DEVICE_INLINE void requireTileSize(unsigned size) {
  if (size == 0 || size > kWarpSize || (size & (size - 1)) != 0) __trap();
}

} // namespace details

template <unsigned Size>
__CUWEFT_DEVICE_INLINE thread_block_tile<Size, thread_block>
tiled_partition(const thread_block &block) {
  if (Size > details::kWarpSize) details::TileBarrier::reset();
  return {block.thread_rank() / Size, details::tilesIn(block.num_threads(), Size)};
}

template <unsigned Size, unsigned ParentSize, class Grandparent>
__CUWEFT_DEVICE_INLINE thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>>
tiled_partition(const thread_block_tile<ParentSize, Grandparent> &tile) {
  static_assert(Size <= ParentSize, "a tile cannot be larger than its parent");
  return {tile.thread_rank() / Size, ParentSize / Size};
}

__CUWEFT_DEVICE_INLINE coalesced_group tiled_partition(const coalesced_group &parent,
                                                       unsigned size) {
  details::requireTileSize(size);
  const unsigned tile = parent.thread_rank() / size, end = (tile + 1) * size;
  unsigned lanes = parent.members() & details::kAllLanes
                                          << details::laneOfRank(parent.members(), tile * size);
  if (end < parent.num_threads()) lanes &= (1u << details::laneOfRank(parent.members(), end)) - 1;
  return coalesced_group(lanes, tile, details::tilesIn(parent.num_threads(), size));
}

__CUWEFT_DEVICE_INLINE thread_group tiled_partition(const thread_group &parent, unsigned size) {
  if (parent.state_.extent == details::Extent::Lanes)
    return tiled_partition(coalesced_group(parent.state_.members), size);
  details::requireTileSize(size);
  return coalesced_group(details::tileLanes(size), details::rankInBlock() / size,
                         details::tilesIn(details::blockThreads(), size));
}

// The parent of these two is a coalesced group, or a tile within one warp.
template <class Group, class Label>
__CUWEFT_DEVICE_INLINE coalesced_group labeled_partition(const Group &parent, Label label) {
  const unsigned peers = __match_any_sync(parent.members(), (unsigned long long)label);
  const unsigned leaders = __ballot_sync(parent.members(), (peers & details::lanesBelow()) == 0);
  return coalesced_group(peers, __popc(leaders & ((peers & -peers) - 1)), __popc(leaders));
}

template <class Group>
__CUWEFT_DEVICE_INLINE coalesced_group binary_partition(const Group &parent, bool side) {
  const unsigned chosen = __ballot_sync(parent.members(), side) & parent.members();
  const unsigned others = parent.members() & ~chosen;
  if (chosen == 0 || others == 0) return coalesced_group(parent.members());
  return coalesced_group(side ? chosen : others, side, 2);
}

} // namespace cooperative_groups
