#pragma once

#include "check/host/page_guard.h"

#include <deque>
#include <sys/mman.h>

namespace cuweft::check {

// Freed memory is kept from reuse for a while, so that a stale pointer still points at it.
class Quarantine {
public:
  void add(const RegionPtr &region, std::shared_ptr<const void> memory) {
    constexpr uint64_t kMostBytes = 64 << 20, kMostEntries = 4096;
    if (!memory || region->bytes() > kMostBytes) return;
    const std::scoped_lock lock(mutex_);
    const bool isProtected =
        region->hasHostView() && region->origin != driver::MemoryOrigin::Pooled;
    if (isProtected) PageGuard::protect(region->addresses, PROT_NONE);
    entries_.push_back({region, std::move(memory), isProtected});
    bytes_ += region->bytes();
    for (; bytes_ > kMostBytes || entries_.size() > kMostEntries; entries_.pop_front()) {
      const Entry &oldest = entries_.front();
      if (oldest.isProtected) PageGuard::protect(oldest.region->addresses, PROT_READ | PROT_WRITE);
      bytes_ -= oldest.region->bytes();
    }
  }

private:
  struct Entry {
    RegionPtr region;
    std::shared_ptr<const void> memory;
    bool isProtected;
  };

  std::mutex mutex_;
  std::deque<Entry> entries_;
  uint64_t bytes_ = 0;
};

} // namespace cuweft::check
