// The words for what the checks of accesses find.
#pragma once

#include "check/kernel/races.h"

namespace cuweft::check {

class AccessReporter {
public:
  AccessReporter(GridChecker &grid, const Ordering &ordering) : grid_(grid), ordering_(ordering) {}

  void reportMisaligned(const Access &access);
  // For an address in global memory. The region is the nearest, if there is one.
  void reportStray(const Access &access, unsigned lane, const Region *region);
  void reportOverrun(const Access &access, unsigned lane, Range bounds, std::string_view what,
                     const char *help);
  void reportUnwritten(const Access &access, unsigned lane, std::string_view where,
                       const Region *region = nullptr);
  void reportUnset(const abi::Event &event, unsigned warp);
  // Without a region, it is in shared memory.
  void reportRace(const Race &race, const Region *region);
  void reportBadFree(const SiteFacts &site, unsigned warp, unsigned lane, uint64_t pointer);

private:
  Precedence precedence() const { return grid_.precedenceOf(ordering_.firstThread()); }
  // Nothing if it has been found before. Otherwise it has the location.
  std::optional<Finding> begin(Kind kind, const Access &access, unsigned lane);

  GridChecker &grid_;
  const Ordering &ordering_;
};

} // namespace cuweft::check
