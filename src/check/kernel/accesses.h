// Checks the loads, stores and atomics of one cluster at a time: that each is aligned, within what
// its address came from, reads what has been written, and does not race.
#pragma once

#include "check/kernel/global_accesses.h"
#include "check/kernel/local_accesses.h"
#include "check/kernel/stretch_memo.h"

namespace cuweft::check {

class AccessChecker {
  std::vector<abi::Filter> filters_;   // By site.
  std::vector<SitePatterns> patterns_; // By site.
  RaceDetector races_;

public:
  AccessChecker(GridChecker &grid, Ordering &ordering);

  const abi::Filter *filters() const { return filters_.data(); }
  void start();
  void syncBlock(unsigned block);
  void endBatch() { races_.pause(); }

  // `warp` is the event's within the cluster.
  [[gnu::always_inline]] void check(const abi::Event &event, const SiteFacts &site, unsigned warp) {
    if (site.isUnchecked) return;
    const Access access{event, site, warp, patterns_[event.site].of(event, site.bytes)};
    if (!access.pattern.isAligned()) return reporter.reportMisaligned(access);
    if (event.space == abi::MemorySpace::Shared) return shared.check(access);
    if (event.space == abi::MemorySpace::Local) return local.check(access);
    global.check(access);
  }

  AccessReporter reporter;
  GlobalChecker global;
  SharedChecker shared;
  LocalChecker local;
  StretchMemo memo;
};

} // namespace cuweft::check
