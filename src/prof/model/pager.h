// Follows where each page of managed memory would be, if the device had memory of its own.
#pragma once

#include "prof/data/profile.h"

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace cuweft::prof {

class Pager {
public:
  // The least that a GPU's driver moves at once.
  static constexpr uint64_t kPageBytes = 64 << 10;

  // A thread's access to the pager. It passes on only its first touch of a page.
  class Visitor {
  public:
    explicit Visitor(Pager &pager) : pager_(pager.hasMemory() ? &pager : nullptr) {}

    // Returns whether the device faults.
    bool touch(uint64_t address, bool writes) {
      if (!pager_) return false;
      const uint64_t page = address / kPageBytes, visit = 2 * page + writes;
      uint64_t &recent = recent_[page % recent_.size()];
      if (recent == visit || recent == (visit | 1)) return false;
      recent = visit;
      return pager_->touch(page, writes);
    }

  private:
    Pager *pager_;
    std::array<uint64_t, 61> recent_{};
  };

  // `isWatchable` if the host has a mapping of its own, which can be dropped with no loss.
  void add(uint64_t start, uint64_t bytes, bool isWatchable);
  void remove(uint64_t start);
  // The room that other allocations leave on the device.
  void setCapacity(uint64_t bytes);

  void prefetch(uint64_t start, uint64_t bytes, bool toHost);
  void advise(uint64_t start, uint64_t bytes, int advice, bool forHost);

  // What has happened since the last call. With `settling`, also all that the host has touched.
  PagingCounts takeCounts(bool settling);

private:
  struct Page {
    bool isOnHost = false;
    std::optional<std::list<uint64_t>::iterator> onDevice; // Its place in `resident_`.
    bool isReadMostly = false, prefersHost = false;
    bool isMappedRemotely = false; // The device reaches it on the host without a fault.
  };
  struct Allocation {
    uint64_t end;
    bool isWatchable;
  };

  bool hasMemory();
  bool touch(uint64_t number, bool writes);

  void forEachPage(uint64_t start, uint64_t end, const auto &visit);
  void forEachPart(uint64_t number, const auto &visit) const;
  void noticeHost(uint64_t number, Page &page);
  void moveToDevice(uint64_t number, Page &page, bool keepsCopy);
  void moveToHost(Page &page);
  void leaveDevice(Page &page);

  std::mutex mutex_;
  std::map<uint64_t, Allocation> allocations_;
  std::unordered_map<uint64_t, Page> pages_;
  std::list<uint64_t> resident_; // The most recently used comes first.
  uint64_t capacity_ = ~uint64_t{0};
  PagingCounts counts_;
};

} // namespace cuweft::prof
