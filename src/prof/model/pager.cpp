// The host's touches are found without signals, which would make system calls on managed memory
// fail. A page that moves to the device is dropped from the host's mapping, and Linux says later
// whether it has been mapped again.
#include "prof/model/pager.h"

#include "platform/mapped_pages.h"

#include <cuda.h>

#include <algorithm>
#include <utility>

namespace cuweft::prof {

void Pager::forEachPage(uint64_t start, uint64_t end, const auto &visit) {
  for (uint64_t number = start / kPageBytes; number * kPageBytes < end; ++number) {
    Page &page = pages_[number];
    noticeHost(number, page);
    visit(number, page);
  }
}

// Small allocations share a page. Calls visit(start, end, isWatchable) for each.
void Pager::forEachPart(uint64_t number, const auto &visit) const {
  const uint64_t start = number * kPageBytes, end = start + kPageBytes;
  for (auto next = std::make_reverse_iterator(allocations_.lower_bound(end));
       next != allocations_.rend() && next->second.end > start; ++next)
    visit(std::max(start, next->first), std::min(end, next->second.end), next->second.isWatchable);
}

void Pager::add(uint64_t start, uint64_t bytes, bool isWatchable) {
  const std::lock_guard lock(mutex_);
  allocations_[start] = {start + bytes, isWatchable};
}

void Pager::remove(uint64_t start) {
  const std::lock_guard lock(mutex_);
  const auto found = allocations_.find(start);
  if (found == allocations_.end()) return;
  const auto [end, isWatchable] = found->second;
  forEachPage(start, end, [&](uint64_t number, Page &page) {
    unsigned sharers = 0;
    forEachPart(number, [&](auto...) { ++sharers; });
    if (sharers > 1) return;
    leaveDevice(page);
    pages_.erase(number);
  });
  if (isWatchable) dropMappedPages(start, end);
  allocations_.erase(found);
}

void Pager::setCapacity(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  capacity_ = std::max<uint64_t>(bytes / kPageBytes, 1);
}

void Pager::prefetch(uint64_t start, uint64_t bytes, bool toHost) {
  const std::lock_guard lock(mutex_);
  forEachPage(start, start + bytes, [&](uint64_t number, Page &page) {
    toHost ? moveToHost(page) : moveToDevice(number, page, page.isReadMostly);
  });
}

void Pager::advise(uint64_t start, uint64_t bytes, int advice, bool forHost) {
  const std::lock_guard lock(mutex_);
  forEachPage(start, start + bytes, [&](uint64_t, Page &page) {
    switch (CUmem_advise(advice)) {
    case CU_MEM_ADVISE_SET_READ_MOSTLY: page.isReadMostly = true; break;
    case CU_MEM_ADVISE_UNSET_READ_MOSTLY: page.isReadMostly = false; break;
    case CU_MEM_ADVISE_SET_PREFERRED_LOCATION: page.prefersHost = forHost; break;
    case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION: page.prefersHost = false; break;
    case CU_MEM_ADVISE_SET_ACCESSED_BY: page.isMappedRemotely |= !forHost; break;
    case CU_MEM_ADVISE_UNSET_ACCESSED_BY: page.isMappedRemotely &= forHost; break;
    }
  });
}

PagingCounts Pager::takeCounts(bool settling) {
  const std::lock_guard lock(mutex_);
  if (settling)
    for (auto &[number, page] : pages_) noticeHost(number, page);
  return std::exchange(counts_, {});
}

bool Pager::hasMemory() {
  const std::lock_guard lock(mutex_);
  return !allocations_.empty();
}

bool Pager::touch(uint64_t number, bool writes) {
  const std::lock_guard lock(mutex_);
  bool isManaged = false;
  forEachPart(number, [&](auto...) { isManaged = true; });
  if (!isManaged) return false;

  Page &page = pages_[number];
  noticeHost(number, page);
  const bool mayStay = !page.onDevice && !page.isReadMostly;
  if (mayStay && page.isOnHost && page.isMappedRemotely) return false;
  const bool faults = !page.onDevice || (writes && page.isOnHost);
  if (mayStay && page.prefersHost)
    page.isOnHost = page.isMappedRemotely = true;
  else
    moveToDevice(number, page, page.isReadMostly && !writes);
  counts_[Paging::DeviceFaults] += faults;
  return faults;
}

void Pager::noticeHost(uint64_t number, Page &page) {
  bool isTouched = false;
  if (!page.isOnHost)
    forEachPart(number, [&](uint64_t start, uint64_t end, bool isWatchable) {
      isTouched |= isWatchable && std::ranges::count(findMappedPages(start, end), true) > 0;
    });
  if (!isTouched) return;
  ++counts_[Paging::HostFaults];
  moveToHost(page);
}

void Pager::moveToDevice(uint64_t number, Page &page, bool keepsCopy) {
  if (page.isOnHost && !page.onDevice) counts_[Paging::BytesToDevice] += kPageBytes;
  if (page.isOnHost && !keepsCopy) {
    page.isOnHost = false;
    forEachPart(number, [](uint64_t start, uint64_t end, bool isWatchable) {
      if (isWatchable) dropMappedPages(start, end);
    });
  }
  leaveDevice(page);
  page.onDevice = resident_.insert(resident_.begin(), number);

  while (resident_.size() > capacity_) {
    const uint64_t oldest = resident_.back();
    Page &victim = pages_[oldest];
    noticeHost(oldest, victim);
    if (victim.onDevice) counts_[Paging::BytesEvicted] += kPageBytes;
    moveToHost(victim);
    leaveDevice(victim);
  }
}

void Pager::moveToHost(Page &page) {
  if (page.onDevice && !page.isOnHost) counts_[Paging::BytesToHost] += kPageBytes;
  page.isOnHost = true;
  if (!page.isReadMostly) leaveDevice(page);
}

void Pager::leaveDevice(Page &page) {
  if (page.onDevice) resident_.erase(*page.onDevice);
  page.onDevice.reset();
}

} // namespace cuweft::prof
