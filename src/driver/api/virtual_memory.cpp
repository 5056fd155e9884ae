// Addresses and memory that the program obtains apart, and maps together itself.
#include "driver/api/api.h"
#include "driver/memory/pool.h"

#include <fcntl.h>

#include <algorithm>
#include <bit>

namespace cuweft::driver {
namespace {

static_assert(cpu::kHost == CU_DEVICE_CPU);

int checkedPlaceOf(const CUmemAllocationProp &properties) {
  require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED);
  if (properties.requestedHandleTypes & ~CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
    refuse("shareable handles other than file descriptors");
  return ordinalOf(properties.location);
}

void requireGranules(CUdeviceptr start, size_t bytes) {
  require(bytes && start + bytes > start && (start | bytes) % cpu::kGranuleBytes == 0);
}

// What a CUmemGenericAllocationHandle stands for. Mappings keep it alive too.
class Chunk final : public Handled<Chunk, CUmemGenericAllocationHandle, CUDA_ERROR_INVALID_VALUE> {
public:
  Chunk(const CUmemAllocationProp &asked, size_t bytes)
      : properties(asked), place(checkedPlaceOf(asked)), pages(bytes), charge(place, bytes) {
    charge.measureWith([this] { return pages.residentBytes(); });
    // Compression cannot be seen, so a device grants it as an H100 does.
    if (place == CU_DEVICE_CPU) properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
  }
  // Of another process, which pays for it.
  Chunk(int device, SharedPages imported)
      : properties{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                   cuweftLocationOf(device)},
        place(device), pages(std::move(imported)), charge(device, 0) {}

  CUmemGenericAllocationHandle retain() {
    ++retains_;
    return publish();
  }

  void release() {
    require(retains_ > 0);
    if (--retains_ == 0) dropProgramShare();
  }

  CUmemAllocationProp properties;
  const int place;
  const SharedPages pages;
  const cpu::Charge charge;

private:
  unsigned retains_ = 0;
};

class Mapping final : public Allocation {
public:
  Mapping(CUdeviceptr start, size_t bytes, Chunk &chunk)
      : Allocation(Origin::Mapped, nullptr, std::max(chunk.place, 0), start, bytes, nullptr),
        chunk(chunk.share()) {
    shareableHandleTypes = chunk.properties.requestedHandleTypes;
    cpu::mapShared(start, bytes, chunk.pages);
  }

  // The mappings that hold these bytes. Fails if any byte is not mapped.
  static std::vector<Mapping *> over(CUdeviceptr pointer, size_t count) {
    require(pointer + count > pointer);
    std::vector<Mapping *> mappings;
    for (CUdeviceptr next = pointer; next < pointer + count;) {
      mappings.push_back(&required(dynamic_cast<Mapping *>(findAllocation(next))));
      next = mappings.back()->start + mappings.back()->bytes;
    }
    return mappings;
  }

  // The same, but the bytes must also be all of those mappings.
  static std::vector<Mapping *> exactlyOver(CUdeviceptr pointer, size_t count) {
    std::vector<Mapping *> mappings = over(pointer, count);
    require(mappings.front()->start == pointer &&
            mappings.back()->start + mappings.back()->bytes == pointer + count);
    return mappings;
  }

  // A copy may run across mappings, through any view that has access to them all.
  std::byte *locate(CUdeviceptr pointer, size_t count, cpu::Access needed) const override {
    const std::vector<Mapping *> mappings = over(pointer, count);
    for (int viewer = cpu::kHost; viewer < Device::count(); ++viewer)
      if (std::ranges::all_of(mappings,
                              [&](const Mapping *m) { return m->access(viewer) >= needed; }))
        return cpu::addressIn(viewer, pointer);
    fail(CUDA_ERROR_INVALID_VALUE);
  }

  cpu::Access access(int viewer) const { return access_[viewer - cpu::kHost]; }

  void setAccess(int viewer, cpu::Access granted) {
    require(viewer != cpu::kHost || chunk->place == CU_DEVICE_CPU, CUDA_ERROR_NOT_SUPPORTED);
    cpu::setAccess(start, bytes, viewer, granted);
    access_[viewer - cpu::kHost] = granted;
  }

  const std::shared_ptr<Chunk> chunk;

private:
  cpu::Access access_[cpu::kMaxDevices + 1] = {};
};

// A program may map across reservations that it has made side by side.
bool isReserved(CUdeviceptr start, size_t bytes) {
  for (CUdeviceptr next = start; next < start + bytes;) {
    auto after = theDriver().reservations.upper_bound(next);
    if (after == theDriver().reservations.begin()) return false;
    const cpu::AddressRange &range = *(--after)->second;
    if (range.start() + range.size() <= next) return false;
    next = range.start() + range.size();
  }
  return true;
}

Mapping &mappingAround(CUdeviceptr pointer) { return *Mapping::over(pointer, 1).front(); }

} // namespace

void api::cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                        CUmemAllocationGranularity_flags option) {
  require(properties);
  requireFlags(option, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
  required(bytes) = cpu::kGranuleBytes;
}

void api::cuMemAddressReserve(CUdeviceptr *pointer, size_t bytes, size_t alignment,
                              CUdeviceptr wanted, unsigned long long flags) {
  require(pointer && flags == 0 && std::popcount(alignment) <= 1);
  requireGranules(wanted, bytes);
  auto range = std::make_unique<cpu::AddressRange>(cpu::AddressRange::Zone::Device, bytes,
                                                   std::max(alignment, cpu::kGranuleBytes), wanted);
  *pointer = range->start();
  theDriver().reservations[*pointer] = std::move(range);
}

void api::cuMemAddressFree(CUdeviceptr pointer, size_t bytes) {
  const auto reservation = theDriver().reservations.find(pointer);
  require(reservation != theDriver().reservations.end() && reservation->second->size() == bytes);
  require(!overlapsAllocation(pointer, bytes));
  theDriver().reservations.erase(reservation);
}

void api::cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                      const CUmemAllocationProp *properties, unsigned long long flags) {
  require(handle && flags == 0);
  requireGranules(0, bytes);
  releaseReserves();
  *handle = std::make_shared<Chunk>(required(properties), bytes)->retain();
}

void api::cuMemRelease(CUmemGenericAllocationHandle handle) { Chunk::from(handle).release(); }

void api::cuMemMap(CUdeviceptr pointer, size_t bytes, size_t offset,
                   CUmemGenericAllocationHandle handle, unsigned long long flags) {
  Chunk &chunk = Chunk::from(handle);
  requireGranules(pointer, bytes);
  require(flags == 0 && isReserved(pointer, bytes) && !overlapsAllocation(pointer, bytes));
  require(offset == 0 && bytes == chunk.pages.size(), CUDA_ERROR_NOT_SUPPORTED);
  addAllocation(std::make_shared<Mapping>(pointer, bytes, chunk));
}

void api::cuMemUnmap(CUdeviceptr pointer, size_t bytes) {
  // Work that is queued may still be using the memory.
  if (Context *context = Context::currentIfAny(); context && context->isActive()) context->drain();
  for (const Mapping *mapping : Mapping::exactlyOver(pointer, bytes)) removeAllocation(*mapping);
  cpu::unmap(pointer, bytes);
}

void api::cuMemSetAccess(CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc *access,
                         size_t count) {
  require(access && count);
  for (Mapping *mapping : Mapping::exactlyOver(pointer, bytes))
    for (const auto &[location, flags] : std::span(access, count))
      mapping->setAccess(ordinalOf(location), accessFrom(flags));
}

void api::cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
                         CUdeviceptr pointer) {
  required(flags) = flagsOf(mappingAround(pointer).access(ordinalOf(required(location))));
}

void api::cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                 CUmemGenericAllocationHandle handle) {
  required(properties) = Chunk::from(handle).properties;
}

void api::cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *pointer) {
  require(handle);
  *handle = mappingAround(asPointer(pointer)).chunk->retain();
}

void api::cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                       CUmemAllocationHandleType type, unsigned long long flags) {
  const Chunk &chunk = Chunk::from(handle);
  require(shareable && flags == 0 && type && type == chunk.properties.requestedHandleTypes);
  const int descriptor = fcntl(chunk.pages.descriptor(), F_DUPFD_CLOEXEC, 0);
  require(descriptor >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  *static_cast<int *>(shareable) = descriptor;
}

void api::cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                         CUmemAllocationHandleType type) {
  require(handle && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
  std::optional<SharedPages> pages = SharedPages::duplicate(int(asPointer(shareable)));
  require(pages.has_value());
  const Context *context = Context::currentIfAny();
  *handle = std::make_shared<Chunk>(context ? context->device() : 0, std::move(*pages))->retain();
}

} // namespace cuweft::driver
