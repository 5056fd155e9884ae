// Finds races among the threads of one grid, by remembering who last touched each word.
#pragma once

#include "check/kernel/access.h"
#include "check/kernel/grid.h"
#include "check/memory/shadow_locks.h"

#include <span>

namespace cuweft::check {

struct Race {
  enum class Cause {
    Unordered,
    Stale,    // They are ordered, but the read-only cache does not care.
    Unfenced, // They are ordered, but not from one proxy to the other.
    Pending,  // The earlier one is asynchronous, and has not been waited for.
  };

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
  RaceDetector(const GridChecker &grid, Ordering &ordering)
      : grid_(grid), kernel_(grid.kernel()), ticket_(grid.ticket()), numbering_(grid.numbering()),
        format_(grid.clusterCount() << numbering_.clusterShift, kernel_.sites.size()),
        ordering_(ordering) {}

  // Returns the races that are new. They last until the next call.
  std::span<const Race> check(const Access &access, const RaceTarget &target);
  // Other workers may wait until this is called.
  void pause() { locks_.release(); }
  // Of all that it has met, new or not.
  uint64_t count() const { return count_; }

private:
  class Pass;

  const GridChecker &grid_;
  const KernelFacts &kernel_;
  const uint64_t ticket_;
  const ThreadNumbering numbering_;
  const RecordFormat format_;
  Ordering &ordering_;
  ShadowLocks locks_;
  std::vector<Race> races_;
  uint64_t count_ = 0;
};

} // namespace cuweft::check
