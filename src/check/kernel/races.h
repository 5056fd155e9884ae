// Finds races among the threads of one grid, by remembering who last touched each word.
#pragma once

#include "check/kernel/access_pattern.h"
#include "check/kernel/grid.h"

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

// One warp's access to one piece of memory.
struct WarpAccess {
  const abi::Event &event;
  const AccessPattern &pattern;
  uint64_t firstThread; // That of lane 0.
  uint64_t start;       // The address that the shadow's first word stands for.
  uint64_t channelBase; // Added to an address, gives its channel.
  bool isShared;
  bool
      mayBeStale; // The launch both writes the allocation and reads it through the read-only cache.
};

// For one cluster at a time.
class RaceDetector {
public:
  RaceDetector(const GridChecker &grid, Ordering &ordering)
      : grid_(grid), kernel_(grid.kernel()), ticket_(grid.ticket()), numbering_(grid.numbering()),
        format_(grid.clusterCount() << numbering_.clusterShift, kernel_.sites.size()),
        ordering_(ordering) {}

  // Returns the races that are new. They last until the next call.
  std::span<const Race> check(RaceShadow &shadow, uint64_t tag, const WarpAccess &access);

private:
  class Pass;

  const GridChecker &grid_;
  const KernelFacts &kernel_;
  const uint64_t ticket_;
  const ThreadNumbering numbering_;
  const RecordFormat format_;
  Ordering &ordering_;
  std::vector<Race> races_;
};

} // namespace cuweft::check
