// Where a launch's global atomics must take turns: on one sector, or in one slice of L2.
#pragma once

#include "prof/model/caches.h"
#include "prof/model/hardware.h"

#include <algorithm>
#include <numeric>

namespace cuweft::prof {

class Contention {
public:
  void add(uint64_t sector, unsigned turns) {
    turns_.resize(kBuckets);
    turns_[(sector + kSliceSectors * Caches::hashOf(sector / kBuckets)) % kBuckets] += turns;
  }

  void operator+=(const Contention &other) {
    turns_.resize(std::max(turns_.size(), other.turns_.size()));
    for (size_t i = 0; i < other.turns_.size(); ++i) turns_[i] += other.turns_[i];
  }

  double nanoseconds() const {
    double longest = 0;
    for (auto slice = turns_.begin(); slice != turns_.end(); slice += kSliceSectors) {
      const auto end = slice + kSliceSectors;
      longest =
          std::max({longest, double(*std::max_element(slice, end)) * h100::kContendedAtomicTime,
                    std::accumulate(slice, end, 0.0) * h100::kSliceAtomicTime});
    }
    return longest;
  }

private:
  static constexpr unsigned kSliceSectors = h100::kSliceBytes / h100::kSectorBytes;
  // Distant sectors that share a bucket seem to contend, but the buckets outnumber the slices.
  static constexpr unsigned kBuckets = 128 * kSliceSectors;

  std::vector<uint64_t> turns_;
};

} // namespace cuweft::prof
