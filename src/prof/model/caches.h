// Follows a launch's global accesses through L1 and L2, both cold at its start.
#pragma once

#include "prof/data/profile.h"

#include <atomic>

namespace cuweft::prof {

enum class Flow : unsigned {
  L1Lines,
  L2ReadLines,
  L2ReadSectors,
  L2WriteLines,
  L2WriteSectors,
  DramReadLines,
  DramReadSectors,
  DirtiedSectors,
  StoredBytes,
  AtomicSectors,
  Count
};
using Traffic = Tally<Flow, uint64_t>;

enum class Level { L1, L2, Dram };

// One bit for each of a line's four sectors.
using SectorSet = unsigned;

// One block's view. All workers share the caches, and may lose each other's updates, which an
// estimate can bear.
class Caches {
public:
  // A number by which L2 tells one launch's lines from those of others.
  static unsigned newLaunch();

  explicit Caches(unsigned launch) : launch_(launch) {}
  // Blocks go round the multiprocessors.
  void startBlock(uint64_t index);

  // Each returns the furthest level that it had to go to.
  [[gnu::always_inline]] Level read(uint64_t line, SectorSet sectors, Traffic &traffic) {
    std::atomic<uint64_t> &slot = l1_[hashOf(line) % kL1Lines];
    const uint64_t tag = tagOf(line, launch_), held = slot.load(std::memory_order_relaxed),
                   entry = (held & kTagBits) == tag ? held : tag;
    const SectorSet missing = sectors & ~entry;
    if (!missing) return Level::L1;
    slot.store(entry | missing, std::memory_order_relaxed);
    ++traffic[Flow::L2ReadLines];
    traffic[Flow::L2ReadSectors] += countOf(missing);
    return reachL2(line, missing, 0, traffic);
  }

  // Bulk copies pass L1 by.
  Level readInBulk(uint64_t line, SectorSet sectors, Traffic &traffic) {
    traffic[Flow::L2ReadSectors] += countOf(sectors);
    return reachL2(line, sectors, 0, traffic);
  }

  Level write(uint64_t line, SectorSet sectors, Traffic &traffic) {
    ++traffic[Flow::L2WriteLines];
    traffic[Flow::L2WriteSectors] += countOf(sectors);
    return reachL2(line, 0, sectors, traffic);
  }

  Level update(uint64_t line, SectorSet sectors, Traffic &traffic) {
    return reachL2(line, sectors, sectors, traffic);
  }

  static constexpr unsigned countOf(SectorSet sectors) {
    return 0x4332322132212110 >> 4 * sectors & 7;
  }
  static constexpr uint32_t hashOf(uint64_t value) { return value * 0x9e3779b97f4a7c15 >> 40; }

private:
  static constexpr unsigned kL1Lines = 2048;
  // An entry holds its owner, its line, its dirty sectors and its valid ones.
  static constexpr uint64_t kTagBits = ~uint64_t{0xff};
  static constexpr uint64_t tagOf(uint64_t line, uint64_t owner) { return owner << 48 ^ line << 8; }

  Level reachL2(uint64_t line, SectorSet read, SectorSet written, Traffic &traffic) const;

  unsigned launch_;
  std::atomic<uint64_t> *l1_ = nullptr;
};

} // namespace cuweft::prof
