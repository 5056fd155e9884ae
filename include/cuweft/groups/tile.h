// Tiles: runs of consecutive threads of a block, whose size is a power of two known when compiling.
#pragma once

#include "cuweft/groups/block.h"

namespace cooperative_groups {
namespace details {

// The lanes of the calling thread's tile.
__CUWEFT_DEVICE_INLINE unsigned tileLanes(unsigned size) {
  return size == kWarpSize ? kAllLanes : ((1u << size) - 1) << (lane() & -size);
}

template <unsigned Size> struct TileShape {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= 1024,
                "the size of a tile is a power of two, up to 1024");

  __CUWEFT_DEVICE_INLINE static constexpr unsigned num_threads() { return Size; }
  __CUWEFT_DEVICE_INLINE static constexpr unsigned size() { return Size; }
  __CUWEFT_DEVICE_INLINE static unsigned thread_rank() { return rankInBlock() % Size; }
};

template <unsigned Size>
class WarpTile : public thread_group, public TileShape<Size>, public Votes<WarpTile<Size>> {
public:
  __CUWEFT_DEVICE_INLINE WarpTile(unsigned metaRank, unsigned metaSize)
      : thread_group({Extent::Lanes, members(), metaRank, metaSize}) {}

  using TileShape<Size>::num_threads;
  using TileShape<Size>::size;
  using TileShape<Size>::thread_rank;

  __CUWEFT_DEVICE_INLINE static void sync() { __syncwarp(members()); }
  __CUWEFT_DEVICE_INLINE unsigned meta_group_rank() const { return state_.metaRank; }
  __CUWEFT_DEVICE_INLINE unsigned meta_group_size() const { return state_.metaSize; }

#define __CUWEFT_TILE_SHUFFLE(name)                                                                \
  template <class Value> __CUWEFT_DEVICE_INLINE static Value name(Value value, unsigned source) {  \
    return shuffleWords(                                                                           \
        value, [=](unsigned word) { return __##name##_sync(members(), word, source, Size); });     \
  }
  __CUWEFT_TILE_SHUFFLE(shfl)
  __CUWEFT_TILE_SHUFFLE(shfl_up)
  __CUWEFT_TILE_SHUFFLE(shfl_down)
  __CUWEFT_TILE_SHUFFLE(shfl_xor)
#undef __CUWEFT_TILE_SHUFFLE

  // Not part of CUDA's interface.
  __CUWEFT_DEVICE_INLINE static unsigned members() { return tileLanes(Size); }
  __CUWEFT_DEVICE_INLINE static unsigned ranksOf(unsigned lanes) {
    return (lanes & members()) >> (lane() & -Size);
  }
};

template <unsigned Size> class MultiWarpTile : public TileShape<Size> {
public:
  __CUWEFT_DEVICE_INLINE MultiWarpTile(unsigned metaRank, unsigned metaSize)
      : metaRank_(metaRank), metaSize_(metaSize) {}

  __CUWEFT_DEVICE_INLINE static void sync() { TileBarrier::sync(Size); }
  __CUWEFT_DEVICE_INLINE unsigned meta_group_rank() const { return metaRank_; }
  __CUWEFT_DEVICE_INLINE unsigned meta_group_size() const { return metaSize_; }

  // All threads must name the same source.
  template <class Value> __CUWEFT_DEVICE_INLINE static Value shfl(Value value, unsigned source) {
    source %= Size;
    return exchange(value, source % kWarpSize,
                    [=](const Value *ofWarps) { return ofWarps[source / kWarpSize]; });
  }

  __CUWEFT_DEVICE_INLINE static int any(int vote) {
    return exchange(__any_sync(kAllLanes, vote), 0, [](const int *ofWarps) {
      return __any_sync(kAllLanes, ofWarps[lane() % kWarps]);
    });
  }

  __CUWEFT_DEVICE_INLINE static int all(int vote) { return !any(!vote); }

  // The rest is not part of CUDA's interface.
  static constexpr unsigned kWarps = Size / kWarpSize;

  // One lane of each warp offers its value, and every thread reads what it needs of all of them.
  template <class Value, class Read>
  __CUWEFT_DEVICE_INLINE static Value exchange(Value value, unsigned offeringLane, Read read) {
    __shared__ __align__(alignof(Value)) char offers[sizeof(Value) * kWarpSize];
    Value *const ofBlock = reinterpret_cast<Value *>(offers);
    const unsigned warp = rankInBlock() / kWarpSize;
    if (lane() == offeringLane) ofBlock[warp] = value;
    sync();
    const Value result = read(ofBlock + warp / kWarps * kWarps);
    sync();
    return result;
  }

private:
  unsigned metaRank_, metaSize_;
};

template <unsigned Size, bool InOneWarp = (Size <= kWarpSize)> struct TileOf {
  using Type = WarpTile<Size>;
};
template <unsigned Size> struct TileOf<Size, false> {
  using Type = MultiWarpTile<Size>;
};

} // namespace details

template <unsigned Size, class Parent = void>
class thread_block_tile : public details::TileOf<Size>::Type {
  using Base = typename details::TileOf<Size>::Type;

public:
  __CUWEFT_DEVICE_INLINE thread_block_tile(unsigned metaRank, unsigned metaSize)
      : Base(metaRank, metaSize) {}

  template <class Other>
  __CUWEFT_DEVICE_INLINE thread_block_tile(const thread_block_tile<Size, Other> &tile)
      : Base(tile) {}
};

__CUWEFT_DEVICE_INLINE thread_block_tile<1> this_thread() { return {0, 1}; }

} // namespace cooperative_groups
