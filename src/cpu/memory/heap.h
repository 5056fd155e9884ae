// Allocations. As on a GPU, small ones share a granule and large ones get whole granules, so an
// access just past the end of one seldom faults.
#pragma once

#include "cpu/memory/address_space.h"
#include "cpu/memory/capacity.h"
#include "cpu/memory/free_ranges.h"

#include <mutex>

namespace cuweft::cpu {

enum class MemoryKind {
  Device,   // Kernels of one device reach it, and those of its peers.
  Constant, // The same, but kernels only read it.
  Pinned,   // The host and all devices reach it.
  Managed,  // The same.
};

// Memory of one kind. Any thread may call.
class Heap {
public:
  // What becomes of granules in which nothing is allocated any more.
  enum class Spares { Released, KeptUntilTrimmed };

  Heap(MemoryKind kind, int device, Spares spares);
  ~Heap();

  // The heap of plain allocations. Pinned and managed memory ignore the device.
  static const std::shared_ptr<Heap> &standard(MemoryKind kind, int device);

  MemoryKind kind() const { return kind_; }
  uint64_t reservedBytes() const;
  // Releases spare granules while more than this is reserved.
  void trim(uint64_t bytesToKeep);
  // Covers present and future allocations.
  void setPeerAccess(int peer, Access access);
  Access peerAccess(int peer) const;

private:
  friend class Memory;
  struct Region;
  using Regions = std::map<uint64_t, std::unique_ptr<Region>>;
  struct Block {
    Region *region;
    uint64_t pointer, bytes;
    bool isZeroed;
  };

  Block allocate(uint64_t bytes, uint64_t alignment);
  void release(const Block &block);
  Region &obtainRegion(uint64_t bytes);
  // They are unmapped when the result ends, which is slow and so best done without the lock.
  Regions takeSpares(uint64_t bytesToKeep);
  void mapForAll(const Region &region, const SharedPages &pages) const;
  SharedPages::Name share(Region &region);

  const MemoryKind kind_;
  const int device_;
  const Spares spares_;
  mutable std::mutex mutex_;
  Regions regions_;
  std::multimap<uint64_t, Region *> sparesBySize_;
  FreeRanges smallRanges_{kGranuleBytes};
  uint64_t reservedBytes_ = 0;
  Access access_[kMaxDevices] = {};
};

// One allocation, freed when this object ends. What it holds at first is unspecified.
class Memory {
public:
  // What cudaMalloc gives on an H100.
  static constexpr uint64_t kAlignment = 512;
  // For a tool: leaves a gap after each allocation, and keeps data() out of the host's view.
  static inline bool isIsolated = false;

  // The alignment is a power of two, up to kGranuleBytes. Both throw std::bad_alloc.
  Memory(std::shared_ptr<Heap> heap, uint64_t bytes, uint64_t alignment = kAlignment);
  Memory(MemoryKind kind, int device, uint64_t bytes, uint64_t alignment = kAlignment)
      : Memory(Heap::standard(kind, device), bytes, alignment) {}
  Memory(const Memory &) = delete;
  ~Memory() { heap_->release(block_); }

  MemoryKind kind() const { return heap_->kind(); }
  uint64_t size() const { return bytes_; }
  // What programs and kernels call it.
  uint64_t pointer() const { return block_.pointer; }
  // Where our own code reads and writes it, whatever its kind.
  std::byte *data() const { return data_; }

  // Zeroes a new allocation, without touching pages that are still zero.
  void clear();

  struct Export {
    SharedPages::Name pages;
    uint64_t offset;
  };
  // Lets other processes map device memory. The first call moves the granules that it lies in, so
  // no work may be using them.
  Export share();

private:
  std::shared_ptr<Heap> heap_;
  Heap::Block block_;
  uint64_t bytes_;
  std::byte *data_;
};

} // namespace cuweft::cpu
