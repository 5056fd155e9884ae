// Managed memory. It lives in one place for host and devices alike, so advice and prefetches have
// nothing to move. They are remembered, as programs can read them back.
#include "driver/api/api.h"
#include "driver/memory/allocation.h"
#include "driver/streams/capture.h"
#include "driver/streams/stream.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

constexpr size_t kPageBytes = 4096;

uint32_t accessorBit(int place) { return 1u << (place - CU_DEVICE_CPU); }

// The pages that these bytes of managed memory touch.
std::span<PageAdvice> pagesOf(CUdeviceptr pointer, size_t bytes) {
  Allocation &allocation = required(findAllocation(pointer));
  require(allocation.isManaged() && bytes);
  allocation.locate(pointer, bytes, cpu::Access::Read);
  const size_t firstPage = allocation.start / kPageBytes;
  const auto pageAfter = [&](CUdeviceptr end) { return (end - 1) / kPageBytes + 1 - firstPage; };
  allocation.advice.resize(pageAfter(allocation.start + allocation.bytes));
  PageAdvice *pages = allocation.advice.data();
  return {pages + (pointer / kPageBytes - firstPage), pages + pageAfter(pointer + bytes)};
}

int sharedBy(std::span<const PageAdvice> pages, int8_t PageAdvice::*field, int ifMixed) {
  const bool isUniform = std::ranges::all_of(
      pages, [&](const PageAdvice &page) { return page.*field == pages.front().*field; });
  return isUniform ? pages.front().*field : ifMixed;
}

void listAccessors(std::span<int> places, std::span<const PageAdvice> pages) {
  uint32_t accessors = ~0u;
  for (const PageAdvice &page : pages) accessors &= page.accessors;
  std::ranges::fill(places, CU_DEVICE_INVALID);
  auto next = places.begin();
  for (int place = CU_DEVICE_CPU; place < Device::count() && next != places.end(); ++place)
    if (accessors & accessorBit(place)) *next++ = place;
}

int rangeAttribute(CUmem_range_attribute attribute, std::span<const PageAdvice> pages) {
  const int preferred = sharedBy(pages, &PageAdvice::preferredPlace, CU_DEVICE_INVALID);
  const int prefetched = sharedBy(pages, &PageAdvice::lastPrefetchPlace, CU_DEVICE_INVALID);
  const auto typeOf = [](int place) {
    return place == CU_DEVICE_INVALID ? CU_MEM_LOCATION_TYPE_INVALID : cuweftLocationOf(place).type;
  };
  switch (attribute) {
  case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: return sharedBy(pages, &PageAdvice::isReadMostly, false);
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID: return preferred;
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE: return typeOf(preferred);
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID: return prefetched;
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE: return typeOf(prefetched);
  default: fail(CUDA_ERROR_INVALID_VALUE);
  }
}

} // namespace

void api::cuMemAllocManaged(CUdeviceptr *pointer, size_t bytes, unsigned flags) {
  Context &context = Context::current();
  Capture::forbidUnsafeCall();
  require(pointer && bytes && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
  // Programs count on a GPU's zeroing it, although nothing promises that.
  std::shared_ptr<cpu::Memory> memory = newMemory(cpu::MemoryKind::Managed, 0, bytes);
  memory->clear();
  *pointer = addAllocation(std::make_shared<Allocation>(Allocation::Origin::Managed, &context,
                                                        context.device(), std::move(memory)));
}

void api::cuMemPrefetchAsync(CUdeviceptr pointer, size_t bytes, CUmemLocation location,
                             unsigned flags, CUstream stream) {
  Stream::resolveUncaptured(stream);
  require(flags == 0);
  const int place = ordinalOf(location);
  const std::span<PageAdvice> pages = pagesOf(pointer, bytes);
  for (PageAdvice &page : pages) page.lastPrefetchPlace = int8_t(place);
  if (activeTool) activeTool->prefetched(pointer, bytes, place);
}

// Discarded memory may hold anything, its old contents included.
void api::cuMemDiscardBatchAsync(CUdeviceptr *pointers, size_t *bytes, size_t count,
                                 unsigned long long flags, CUstream stream) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  require(pointers && bytes && count && flags == 0 && !target->isLegacy());
  require(!target->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  for (size_t index = 0; index < count; ++index) pagesOf(pointers[index], bytes[index]);
}

void api::cuMemPrefetchBatchAsync(CUdeviceptr *pointers, size_t *bytes, size_t count,
                                  CUmemLocation *locations, size_t *locationStarts,
                                  size_t locationCount, unsigned long long flags, CUstream stream) {
  api::cuMemDiscardAndPrefetchBatchAsync(pointers, bytes, count, locations, locationStarts,
                                         locationCount, flags, stream);
}

void api::cuMemDiscardAndPrefetchBatchAsync(CUdeviceptr *pointers, size_t *bytes, size_t count,
                                            CUmemLocation *locations, size_t *locationStarts,
                                            size_t locationCount, unsigned long long flags,
                                            CUstream stream) {
  api::cuMemDiscardBatchAsync(pointers, bytes, count, flags, stream);
  require(locations);
  forEachInRuns(count, locationStarts, locationCount, [&](size_t index, size_t run) {
    api::cuMemPrefetchAsync(pointers[index], bytes[index], locations[run], 0, stream);
  });
}

void api::cuMemAdvise(CUdeviceptr pointer, size_t bytes, CUmem_advise advice,
                      CUmemLocation location) {
  Context::current();
  for (PageAdvice &page : pagesOf(pointer, bytes)) switch (advice) {
    case CU_MEM_ADVISE_SET_READ_MOSTLY: page.isReadMostly = true; break;
    case CU_MEM_ADVISE_UNSET_READ_MOSTLY: page.isReadMostly = false; break;
    case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
      page.preferredPlace = int8_t(ordinalOf(location));
      break;
    case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION: page.preferredPlace = CU_DEVICE_INVALID; break;
    case CU_MEM_ADVISE_SET_ACCESSED_BY: page.accessors |= accessorBit(ordinalOf(location)); break;
    case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
      page.accessors &= ~accessorBit(ordinalOf(location));
      break;
    default: fail(CUDA_ERROR_INVALID_VALUE);
    }
  if (activeTool)
    activeTool->advised(pointer, bytes, advice,
                        location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : CU_DEVICE_CPU);
}

void api::cuMemRangeGetAttribute(void *value, size_t valueBytes, CUmem_range_attribute attribute,
                                 CUdeviceptr pointer, size_t bytes) {
  Context::current();
  require(value && valueBytes && valueBytes % sizeof(int) == 0);
  const std::span<int> values(static_cast<int *>(value), valueBytes / sizeof(int));
  const std::span<const PageAdvice> pages = pagesOf(pointer, bytes);
  if (attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY) return listAccessors(values, pages);
  require(values.size() == 1);
  values[0] = rangeAttribute(attribute, pages);
}

void api::cuMemRangeGetAttributes(void **values, size_t *valueBytes,
                                  CUmem_range_attribute *attributes, size_t count,
                                  CUdeviceptr pointer, size_t bytes) {
  require(values && valueBytes && attributes && count);
  for (size_t index = 0; index < count; ++index)
    api::cuMemRangeGetAttribute(values[index], valueBytes[index], attributes[index], pointer,
                                bytes);
}

void api::cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t bytes,
                                 unsigned flags) {
  const std::shared_ptr<Stream> target = Stream::resolveUncaptured(stream);
  const Allocation &allocation = allocationAt(pointer);
  require(allocation.isManaged() && (bytes == 0 || bytes == allocation.bytes));
  require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
          (flags == CU_MEM_ATTACH_SINGLE && !target->isLegacy()));
}

} // namespace cuweft::driver
