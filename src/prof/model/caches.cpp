#include "prof/model/caches.h"

#include "prof/model/hardware.h"

namespace cuweft::prof {
namespace {

constexpr unsigned kWays = 4, kSets = h100::kL2Bytes / h100::kLineBytes / kWays;

// The most recent comes first.
alignas(64) std::atomic<uint64_t> l2[kSets][kWays];

// DRAM delivers two sectors at a time.
constexpr SectorSet withPartners(SectorSet sectors) {
  return sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1;
}

} // namespace

unsigned Caches::newLaunch() {
  static std::atomic<unsigned> launches;
  return ++launches;
}

void Caches::startBlock(uint64_t index) {
  alignas(64) static std::atomic<uint64_t> l1[h100::kMultiprocessors][kL1Lines];
  l1_ = l1[index % h100::kMultiprocessors];
}

Level Caches::reachL2(uint64_t line, SectorSet read, SectorSet written, Traffic &traffic) const {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  // Neighbouring lines have neighbouring sets, which suits the CPU's own caches.
  auto &set = l2[(hashOf(line / 64) + line) % kSets];
  const uint64_t tag = tagOf(line, launch_);
  unsigned way = 0;
  uint64_t entry = set[0].load(kRelaxed);
  while ((entry & kTagBits) != tag && way + 1 < kWays) {
    const uint64_t older = set[++way].load(kRelaxed);
    set[way].store(entry, kRelaxed);
    entry = older;
  }
  if ((entry & kTagBits) != tag) entry = tag;

  const SectorSet fetched = withPartners(read & ~entry) & ~entry;
  traffic[Flow::DramReadLines] += fetched != 0;
  traffic[Flow::DramReadSectors] += countOf(fetched);
  traffic[Flow::DirtiedSectors] += countOf(written & ~(entry >> 4));
  if (const uint64_t updated = entry | fetched | written | written << 4; way || updated != entry)
    set[0].store(updated, kRelaxed);
  return fetched ? Level::Dram : Level::L2;
}

} // namespace cuweft::prof
