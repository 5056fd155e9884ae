// Checks one cluster's accesses to global and constant memory, and notes the bytes that they touch.
#pragma once

#include "check/kernel/access_reports.h"
#include "check/memory/byte_set_filler.h"

namespace cuweft::check {

class GlobalChecker {
public:
  GlobalChecker(GridChecker &grid, AccessReporter &reporter, RaceDetector &races,
                std::span<abi::Filter> filters)
      : grid_(grid), reporter_(reporter), races_(races), filters_(filters),
        recent_(filters.size()) {}
  GlobalChecker(const GlobalChecker &) = delete;
  ~GlobalChecker();

  void start();
  void awaitDependencies() { isEarly_ = false; }

  [[gnu::always_inline]] void check(const Access &access) {
    Recent &recent = recent_[access.event.site];
    if (!access.pattern.isWithin(recent.addresses)) [[unlikely]]
      return checkByLanes(access);
    if (recent.isSettled) return noteTouched(access, recent);
    if (recent.isInHeap && recent.use->region->isFreedFor(grid_.ticket()))
      return checkByLanes(access);
    checkInRegion(access, recent);
  }
  void allocate(const abi::Event &event);
  void free(const abi::Event &event, unsigned warp);

  // The allocation that the site's last access lay in.
  const Region *lastRegionOf(uint32_t site) const {
    return recent_[site].use ? recent_[site].use->region.get() : nullptr;
  }

private:
  // The allocation that a site is at work in, and what it has touched there.
  struct Recent {
    Range addresses, touched;
    bool isInHeap = false;  // Only that can be freed while the launch runs.
    bool isWritten = false; // All of it.
    bool isSettled = false; // It is written, stays, and can have no race: only the bounds matter.
    ByteSetFiller touchedBytes;
    RegionUse *use = nullptr;
    Range touchedEarly;
  };

  [[gnu::always_inline]] void noteTouched(const Access &access, Recent &recent) {
    if (!notesTouched_) return filter(access, recent, recent.addresses);
    const Range hull = access.pattern.hull().from(recent.addresses.start);
    recent.touched = {std::min(hull.start, recent.touched.start),
                      std::max(hull.end, recent.touched.end)};
    if (const Range known = recent.touchedBytes.known(); known.contains(hull))
      return filter(access, recent, known.from(-recent.addresses.start));
    if (access.pattern.isOneRun()) return recent.touchedBytes.add(hull);
    noteScattered(access.pattern, recent);
  }
  void filter(const Access &access, const Recent &recent, Range addresses) {
    if (recent.isSettled && access.site.mayBeFiltered)
      filters_[access.event.site] = filterFor(access.site, addresses);
  }
  static void noteScattered(const AccessPattern &pattern, Recent &recent);
  void noteInFull(const Access &access, Recent &recent);
  void flush(uint32_t site);

  void checkByLanes(const Access &access);
  bool findRegion(const Access &access, unsigned lane);
  [[gnu::always_inline]] void checkInRegion(const Access &access, Recent &recent) {
    const RegionUse &use = *recent.use;
    if (!recent.isWritten) checkIsWritten(access, recent);
    if (notesTouched_) noteInFull(access, recent);
    if (!use.raceShadow) return;
    const bool mayBeStale =
        access.site.writes() ? use.isCached.load() : access.site.isNonCoherent && use.isWritten;
    for (const Race &race :
         races_.check(access, {*use.raceShadow, use.tag, recent.addresses.start, mayBeStale}))
      reporter_.reportRace(race, use.region.get());
  }
  void checkIsWritten(const Access &access, const Recent &recent);

  GridChecker &grid_;
  AccessReporter &reporter_;
  RaceDetector &races_;
  const std::span<abi::Filter> filters_; // By site.
  WriteCombiner combiner_;
  std::vector<Recent> recent_; // By site.
  uint64_t clusters_ = 0;
  bool notesTouched_ = true; // Only races with other tasks and the host need that.
  bool isEarly_ = false;     // The kernel before may still be running.
};

} // namespace cuweft::check
