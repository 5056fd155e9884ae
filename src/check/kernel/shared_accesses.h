// Checks one cluster's accesses to shared memory.
#pragma once

#include "check/kernel/access_reports.h"

namespace cuweft::check {

class SharedChecker {
public:
  SharedChecker(const GridChecker &grid, AccessReporter &reporter, RaceDetector &races,
                std::span<abi::Filter> filters);

  void start();
  void check(const Access &access);
  void syncBlock(unsigned block);

  // What has been written of the first block's memory.
  Ranges written();
  // Takes that to be these ranges, which must last.
  void setWritten(const Ranges &ranges) { setWritten(memories_[0], ranges); }

private:
  struct Memory {
    RaceShadow raceShadow;
    ByteSet written;
    const Ranges *becomes = nullptr; // What `written` is to be set to before it is next used.
    std::vector<char> isWritten;     // All of it, for each array, as of the last barrier.
  };

  void setWritten(Memory &memory, const Ranges &ranges);
  ByteSet &writtenIn(Memory &memory);
  void updateFilters();
  Range boundsOf(uint64_t block, size_t array) const;
  void checkByLanes(const Access &access);
  void checkInBlock(const Access &access, unsigned block, size_t array);
  void checkIsWritten(const Access &access, unsigned block, size_t array);

  const GridChecker &grid_;
  const SharedLayout &layout_;
  AccessReporter &reporter_;
  RaceDetector &races_;
  const std::span<abi::Filter> filters_; // By site.
  std::vector<uint32_t> filteredSites_; // Those that need only bounds, once their array is written.
  std::vector<size_t> arrayOfSite_;     // The one that it must stay in, or else its last.
  std::vector<Memory> memories_;        // By block.
};

} // namespace cuweft::check
