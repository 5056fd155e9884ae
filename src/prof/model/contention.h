// Where a launch's global atomics must take turns: on one sector, or in one slice of L2.
#pragma once

#include "prof/model/caches.h"
#include "prof/model/hardware.h"

#include <algorithm>
#include <utility>

namespace cuweft::prof {

class Contention {
public:
  // Only blocks that are resident together contend, so a launch is taken in periods.
  static constexpr unsigned kMostPeriods = 16;

  // A slice adds integers as fast as they come, but floats must wait for the last sum.
  void add(unsigned period, uint64_t sector, unsigned turns, bool isSlow) {
    buckets_.resize(std::max<size_t>(buckets_.size(), size_t{period + 1} * kBuckets));
    Bucket &bucket =
        buckets_[period * kBuckets +
                 (sector + kSliceSectors * Caches::hashOf(sector / kBuckets)) % kBuckets];
    bucket.turns += turns;
    bucket.slowTurns += isSlow ? turns : 0;
  }

  void operator+=(const Contention &other) {
    buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
    for (size_t i = 0; i < other.buckets_.size(); ++i) {
      buckets_[i].turns += other.buckets_[i].turns;
      buckets_[i].slowTurns += other.buckets_[i].slowTurns;
    }
  }

  double nanoseconds() const {
    double total = 0, longest = 0, slice = 0;
    for (size_t done = 0; const Bucket &bucket : buckets_) {
      slice += double(bucket.turns) * h100::kSliceAtomicTime;
      longest = std::max({longest, slice, double(bucket.slowTurns) * h100::kContendedAtomicTime});
      if (++done % kSliceSectors == 0) slice = 0;
      if (done % kBuckets == 0) total += std::exchange(longest, 0);
    }
    return total;
  }

private:
  static constexpr unsigned kSliceSectors = h100::kSliceBytes / h100::kSectorBytes;
  // Distant sectors that share a bucket seem to contend, but the buckets outnumber the slices.
  static constexpr unsigned kBuckets = 128 * kSliceSectors;

  struct Bucket {
    uint64_t turns, slowTurns;
  };

  std::vector<Bucket> buckets_;
};

} // namespace cuweft::prof
