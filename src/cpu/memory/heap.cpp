#include "cpu/memory/heap.h"

#include "platform/mapped_pages.h"
#include "support/alignment.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <unistd.h>

namespace cuweft::cpu {
namespace {

constexpr uint64_t kLargestSmallBlock = kGranuleBytes / 2;

bool isOnDevice(MemoryKind kind) {
  return kind == MemoryKind::Device || kind == MemoryKind::Constant;
}

// What the host can touch gets pages of its own.
uint64_t isolatedAlignment(MemoryKind kind, uint64_t alignment) {
  return isOnDevice(kind) ? alignment : std::max<uint64_t>(alignment, sysconf(_SC_PAGESIZE));
}

} // namespace

// Whole granules, mapped together: one large block, or a granule of small ones.
struct Heap::Region {
  Region(MemoryKind kind, int device, uint64_t bytes)
      : charge(isOnDevice(kind) ? device : kHost, bytes),
        range(isOnDevice(kind) ? AddressRange::Zone::Device : AddressRange::Zone::Host, bytes) {}

  Charge charge;
  AddressRange range;
  std::byte *data = nullptr;
  std::shared_ptr<std::byte> writableAlias; // For memory that no view of ours may write.
  std::optional<SharedPages> exported;
  bool isUnused = true;
};

Heap::Heap(MemoryKind kind, int device, Spares spares)
    : kind_(kind), device_(device), spares_(spares) {
  if (isOnDevice(kind))
    access_[device] = kind == MemoryKind::Constant ? Access::Read : Access::ReadWrite;
  else
    std::ranges::fill(access_, Access::ReadWrite);
}

Heap::~Heap() = default;

const std::shared_ptr<Heap> &Heap::standard(MemoryKind kind, int device) {
  using DeviceHeaps = std::array<std::shared_ptr<Heap>, int(MemoryKind::Managed) + 1>;
  // Never destroyed: programs free memory in their static destructors.
  static const DeviceHeaps *heaps = [] {
    auto *all = new DeviceHeaps[deviceCount()];
    for (int owner = 0; owner < deviceCount(); ++owner)
      for (size_t index = 0; index < all->size(); ++index)
        all[owner][index] = std::make_shared<Heap>(MemoryKind(index), owner, Spares::Released);
    return all;
  }();
  return heaps[isOnDevice(kind) ? device : 0][int(kind)];
}

uint64_t Heap::reservedBytes() const {
  const std::lock_guard lock(mutex_);
  return reservedBytes_;
}

void Heap::trim(uint64_t bytesToKeep) {
  Regions unmapped;
  const std::lock_guard lock(mutex_);
  unmapped = takeSpares(bytesToKeep);
}

void Heap::setPeerAccess(int peer, Access access) {
  const std::lock_guard lock(mutex_);
  access_[peer] = access;
  for (const auto &[start, region] : regions_) setAccess(start, region->range.size(), peer, access);
}

Access Heap::peerAccess(int peer) const {
  const std::lock_guard lock(mutex_);
  return access_[peer];
}

Heap::Block Heap::allocate(uint64_t bytes, uint64_t alignment) {
  if (bytes > UINT64_MAX / 4 || alignment > kGranuleBytes) throw std::bad_alloc();
  bytes = roundUp(std::max<uint64_t>(bytes, 1), alignment);

  const std::lock_guard lock(mutex_);
  if (bytes > kLargestSmallBlock) {
    Region &region = obtainRegion(roundUp(bytes, kGranuleBytes));
    return {&region, region.range.start(), bytes, std::exchange(region.isUnused, false)};
  }
  std::optional<uint64_t> pointer = smallRanges_.take(bytes, alignment);
  if (!pointer) {
    Region &region = obtainRegion(kGranuleBytes);
    region.isUnused = false;
    pointer = region.range.start();
    smallRanges_.give({*pointer + bytes, kGranuleBytes - bytes});
  }
  return {regions_.at(*pointer - *pointer % kGranuleBytes).get(), *pointer, bytes, false};
}

void Heap::release(const Block &block) {
  Regions unmapped;
  const std::lock_guard lock(mutex_);
  const bool isSmall = block.bytes <= kLargestSmallBlock;
  if (isSmall) {
    const FreeRanges::Range free = smallRanges_.give({block.pointer, block.bytes});
    if (free.bytes < kGranuleBytes) return;
    smallRanges_.takeAt(free);
  }
  sparesBySize_.emplace(block.region->range.size(), block.region);
  // One spare granule saves a loop that allocates and frees from mapping it every time.
  const bool isOnlySpareGranule = isSmall && sparesBySize_.size() == 1;
  if (spares_ == Spares::Released && !isOnlySpareGranule) unmapped = takeSpares(0);
}

Heap::Region &Heap::obtainRegion(uint64_t bytes) {
  const auto spare = sparesBySize_.lower_bound(bytes);
  if (spare != sparesBySize_.end() && spare->first < 2 * bytes)
    return *sparesBySize_.extract(spare).mapped();

  std::unique_ptr<Region> region;
  try {
    region = std::make_unique<Region>(kind_, device_, bytes);
  } catch (const std::bad_alloc &) {
    takeSpares(0);
    region = std::make_unique<Region>(kind_, device_, bytes);
  }
  const uint64_t start = region->range.start();
  region->data = addressIn(isOnDevice(kind_) ? device_ : Memory::isIsolated ? 0 : kHost, start);
  if (kind_ == MemoryKind::Device && deviceCount() == 1) {
    mapPrivate(start, bytes, device_);
  } else {
    const SharedPages pages(bytes);
    mapForAll(*region, pages);
    if (kind_ == MemoryKind::Constant ||
        (Memory::isIsolated && !isOnDevice(kind_) && access_[0] == Access::None))
      region->data = (region->writableAlias = pages.map()).get();
  }
  region->charge.measureWith([data = region->data, bytes] { return residentBytes(data, bytes); });
  reservedBytes_ += bytes;
  return *(regions_[start] = std::move(region));
}

Heap::Regions Heap::takeSpares(uint64_t bytesToKeep) {
  Regions taken;
  while (!sparesBySize_.empty() && reservedBytes_ > bytesToKeep) {
    const auto spare = sparesBySize_.extract(sparesBySize_.begin());
    reservedBytes_ -= spare.key();
    taken.insert(regions_.extract(spare.mapped()->range.start()));
  }
  return taken;
}

void Heap::mapForAll(const Region &region, const SharedPages &pages) const {
  const uint64_t start = region.range.start(), bytes = region.range.size();
  mapShared(start, bytes, pages);
  if (!isOnDevice(kind_)) setAccess(start, bytes, kHost, Access::ReadWrite);
  for (int device = 0; device < deviceCount(); ++device)
    setAccess(start, bytes, device, access_[device]);
}

SharedPages::Name Heap::share(Region &region) {
  const std::lock_guard lock(mutex_);
  if (!region.exported) {
    SharedPages pages(region.range.size());
    std::memcpy(pages.map().get(), region.data, region.range.size());
    mapForAll(region, pages);
    region.exported = std::move(pages);
  }
  return region.exported->name();
}

Memory::Memory(std::shared_ptr<Heap> heap, uint64_t bytes, uint64_t alignment)
    : heap_(std::move(heap)),
      block_(isIsolated ? heap_->allocate(std::max(bytes, bytes + kAlignment),
                                          isolatedAlignment(heap_->kind(), alignment))
                        : heap_->allocate(bytes, alignment)),
      bytes_(bytes), data_(block_.region->data + (block_.pointer - block_.region->range.start())) {}

void Memory::clear() {
  if (!std::exchange(block_.isZeroed, false)) std::memset(data_, 0, bytes_);
}

Memory::Export Memory::share() {
  return {heap_->share(*block_.region), block_.pointer - block_.region->range.start()};
}

} // namespace cuweft::cpu
