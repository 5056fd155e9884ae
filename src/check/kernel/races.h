// Finds races among the threads of one grid, by remembering who last touched each word.
#pragma once

#include "check/kernel/access.h"
#include "check/kernel/grid.h"
#include "check/memory/lines.h"

#include <span>

namespace cuweft::check {

struct Race {
  enum class Cause {
    Unordered,
    Stale,    // They are ordered, but the read-only cache does not care.
    Unfenced, // They are ordered, but not from one proxy to the other.
    Ticketed, // Only the fence after a ticket is lacking, which GPUs forgive.
    Pending,  // The earlier one is asynchronous, and has not been waited for.
  };

  bool isNote() const { return storesSameValue || cause == Cause::Ticketed; }

  const SiteFacts *site, *earlierSite;
  uint64_t thread, earlierThread;
  uint64_t offset;
  bool storesSameValue;
  Precedence precedence;
  Cause cause = Cause::Unordered;
};

// The piece of memory that an access lies in.
struct RaceTarget {
  RaceShadow &shadow;
  uint64_t tag;
  uint64_t start; // The address that the shadow's first word stands for.
  // The launch both writes the allocation and reads it through the read-only cache.
  bool mayBeStale = false;
};

// For one cluster at a time.
class RaceDetector {
public:
  RaceDetector(const GridChecker &grid, Ordering &ordering);

  // Returns the races that are new. They last until the next call.
  [[gnu::always_inline]] std::span<const Race> check(const Access &access,
                                                     const RaceTarget &target) {
    const SiteFacts &site = access.site;
    const bool isShared = access.event.space == abi::MemorySpace::Shared;
    Bounds &bounds = isShared ? sharedBounds_ : globalBounds_;
    bounds.barrier = format_.timeBits(ordering_.lastBarrierOf(access.warp));
    const bool isPlainWrite = site.kind == abi::EventKind::Store && !site.synchronises();
    const LineAccess lines{target.shadow,
                           isShared ? nullptr : &locks_,
                           bounds,
                           format_.pack(target.tag,
                                        {ordering_.threadOf(access.warp, 0), ordering_.now()},
                                        access.event.site),
                           isShared && numbering_.clusterShift == numbering_.blockShift,
                           isPlainWrite,
                           isPlainWrite || kernel_.hasStrongWrites,
                           ordering_.hasOnlyBarriers(access.warp)};
    if (!site.writes() && target.shadow.hasCrowds() && !target.mayBeStale &&
        isCrowded(access.pattern, target.start, lines))
      return {};
    LaneMask left = access.pattern.lanes;
    const auto [start, end] = access.pattern.hull().from(target.start);
    if (access.pattern.isLinear && site.bytes == kWordBytes && start % kWordBytes == 0 &&
        target.shadow.haveOneLock(start, end - 1) && !target.mayBeStale && !site.usesAsyncProxy)
      left = lines.recordWords(start / kWordBytes, left, access.event.furtherWords()[0]);
    return left ? checkLanes(access, target, lines, left) : std::span<const Race>();
  }
  // Other workers may wait until this is called.
  void pause() { locks_.release(); }
  // Of all that it has met, new or not.
  uint64_t count() const { return count_; }

private:
  class Pass;

  [[gnu::always_inline]] static bool isCrowded(const AccessPattern &pattern, uint64_t start,
                                               const LineAccess &lines) {
    for (const unsigned leader : Lanes{pattern.leaders()})
      if (!lines.isCrowded(pattern.runOf(leader, start))) return false;
    return true;
  }
  Bounds boundsWithin(unsigned scopeShift, bool hasCrowds) const;
  std::span<const Race> checkLanes(const Access &access, const RaceTarget &target,
                                   const LineAccess &lines, LaneMask lanes);

  const GridChecker &grid_;
  const KernelFacts &kernel_;
  const uint64_t ticket_;
  const ThreadNumbering numbering_;
  const RecordFormat format_;
  Ordering &ordering_;
  Bounds globalBounds_, sharedBounds_;
  ShadowLocks locks_;
  std::vector<Race> races_;
  uint64_t count_ = 0;
};

} // namespace cuweft::check
