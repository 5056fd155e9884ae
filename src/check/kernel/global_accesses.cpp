#include "check/kernel/global_accesses.h"

namespace cuweft::check {
namespace {

// Four bits for each of 16.
uint64_t quadrupled(uint16_t bits) {
  uint64_t spread = bits;
  spread = (spread | spread << 24) & 0x000000ff000000ff;
  spread = (spread | spread << 12) & 0x000f000f000f000f;
  spread = (spread | spread << 6) & 0x0303030303030303;
  spread = (spread | spread << 3) & 0x1111111111111111;
  return spread * 0xf;
}

bool leavesFootprint(const SiteFacts &site) { return site.writes() || !site.synchronises(); }

} // namespace

GlobalChecker::~GlobalChecker() {
  for (uint32_t site = 0; site < recent_.size(); ++site) flush(site);
}

void GlobalChecker::start() {
  constexpr uint64_t kFirstToAsk = 4; // Asking takes microseconds.
  isEarly_ = grid_.mayStartEarly();
  ++clusters_;
  if (notesTouched_ && clusters_ >= kFirstToAsk && std::has_single_bit(clusters_))
    notesTouched_ = !grid_.isUnrivalled();
}

void GlobalChecker::checkByLanes(const Access &access) {
  Recent &recent = recent_[access.event.site];
  for (LaneMask left = access.pattern.lanes; left;) {
    const unsigned lane = lowestLane(left);
    const LaneMask within =
        findRegion(access, lane) ? access.lanesWithin(recent.addresses) & left : 0;
    if (within) checkInRegion(access.with(access.pattern.narrowedTo(within)), recent);
    left &= ~(within | laneBit(lane));
  }
}

// Makes the lane's allocation the site's recent one, or reports why it has none.
bool GlobalChecker::findRegion(const Access &access, unsigned lane) {
  const uint32_t site = access.event.site;
  const Range range = access.pattern.rangeOf(lane);
  const RegionPtr region =
      grid_.originOf(site) ? grid_.originOf(site) : grid_.regions.nearest(range.start);
  const bool isLive = region && !region->isFreedFor(grid_.ticket());
  if (isLive && region->addresses.contains(range.start) && range.end <= region->addresses.end) {
    RegionUse &use = grid_.use(region, access.site);
    if (use.shadow) {
      flush(site);
      const bool isInHeap = region->allocatingSite, isWritten = use.shadow->isAllWritten();
      recent_[site] = {
          .addresses = region->addresses,
          .touched = {UINT64_MAX, 0},
          .isInHeap = isInHeap,
          .isWritten = isWritten,
          .isSettled = isWritten && !use.raceShadow && !isInHeap && !grid_.mayStartEarly() &&
                       leavesFootprint(access.site),
          .touchedBytes = {use.touched[size_t(modeOf(access.site))].bytes, combiner_,
                           region->bytes(),
                           std::rotr(access.site.usedPattern(), int(region->addresses.start % 64))},
          .use = &use};
      return true;
    }
  }
  if (!isLive || !access.overhangsHarmlessly(lane, region->addresses))
    reporter_.reportStray(access, lane, region.get());
  return false;
}

void GlobalChecker::checkIsWritten(const Access &access, const Recent &recent) {
  ByteSet &written = recent.use->shadow->written;
  const uint64_t start = recent.addresses.start;
  const Region &region = *recent.use->region;
  for (std::optional<unsigned> lane, noticed; (lane = access.findUnwritten(written, start, start));
       noticed = lane) {
    if (!region.isHostVisible || lane == noticed) {
      reporter_.reportUnwritten(access, *lane, {}, &region);
      break;
    }
    region.noticeHostWrites(*recent.use->shadow, access.pattern.rangeOf(*lane).from(start),
                            recent.use->raceShadow);
  }
  if (access.site.writes()) access.pattern.forEachRun(start, [&](Range run) { written.add(run); });
}

void GlobalChecker::noteScattered(const AccessPattern &pattern, Recent &recent) {
  const uint64_t start = recent.addresses.start, first = pattern.hull().start - start;
  recent.touchedBytes.addWords(first, [&](const auto &add) {
    if (pattern.isLinear && pattern.bytes == 4 && first % 4 == 0) {
      uint64_t index = first / 64;
      for (uint64_t elements = uint64_t{pattern.lanes} >> lowestLane(pattern.lanes)
                                                              << first % 64 / 4;
           elements; elements >>= 16)
        add(index++, quadrupled(elements));
    } else if (!pattern.follows && (start & (pattern.bytes - 1)) == 0) {
      const uint64_t *const offsets = pattern.offsets, base = pattern.base - start;
      const uint64_t bits = UINT64_MAX >> (64 - pattern.bytes);
      for (const unsigned lane : Lanes{pattern.leaders()})
        add((base + offsets[lane]) / 64, bits << (base + offsets[lane]) % 64);
    } else {
      pattern.forEachRun(start, [&](Range run) { ByteSet::forEachWord(run, add); });
    }
  });
}

void GlobalChecker::noteInFull(const Access &access, Recent &recent) {
  if (!leavesFootprint(access.site)) return;
  noteTouched(access, recent);
  if (!isEarly_) return;
  ByteSet &bytes = recent.use->touchedEarly[size_t(modeOf(access.site))].bytes;
  access.pattern.forEachRun(recent.addresses.start, [&](Range run) {
    bytes.add(run);
    recent.touchedEarly.cover(run);
  });
}

void GlobalChecker::flush(uint32_t site) {
  Recent &recent = recent_[site];
  if (!recent.use) return;
  recent.touchedBytes.flush();
  grid_.addTouched(*recent.use, grid_.kernel().sites[site], recent.touched, recent.touchedEarly);
}

void GlobalChecker::allocate(const abi::Event &event) {
  for (const unsigned lane : Lanes{event.lanes})
    if (const uint64_t start = event.firstWord(lane))
      grid_.regions.add({driver::MemoryOrigin::Plain, start,
                         std::max<uint64_t>(event.furtherWords()[0][lane], 1)},
                        &grid_.kernel().sites[event.site]);
}

void GlobalChecker::free(const abi::Event &event, unsigned warp) {
  const SiteFacts &site = grid_.kernel().sites[event.site];
  for (const unsigned lane : Lanes{event.lanes})
    if (const uint64_t pointer = event.firstWord(lane);
        pointer && !grid_.regions.free(pointer, &site))
      reporter_.reportBadFree(site, warp, lane, pointer);
}

} // namespace cuweft::check
