#include "check/kernel/accesses.h"

#include <fmt/core.h>

#include <utility>

namespace cuweft::check {
namespace {

using abi::kSharedStride;
using abi::MemorySpace;

// Padding follows a member that has been written, within the largest alignment that programs use.
constexpr uint64_t kLargestAlignment = 64;

const VariableFacts *variableOf(const KernelFacts &kernel, const Provenance &pointer,
                                MemorySpace space) {
  const Origin origin = pointer.origin;
  const bool isKnown =
      origin.kind == Origin::Kind::Variable && kernel.variables[origin.index].space == space;
  return isKnown ? &kernel.variables[origin.index] : nullptr;
}

} // namespace

AccessChecker::AccessChecker(GridChecker &grid, Ordering &ordering)
    : grid_(grid), kernel_(grid.kernel()), ordering_(ordering), races_(grid, ordering),
      patterns_(kernel_.sites.size()), recent_(kernel_.sites.size()),
      safeReads_(kernel_.sites.size()), sharedArrays_(kernel_.staticShared),
      localWriters_((size_t{1} << grid.numbering().clusterShift) / abi::kWarpSize) {
  const uint64_t dynamicStart = grid.launch().kernel->dynamicSharedOffset;
  const uint64_t end =
      sharedArrays_
          .emplace_back(Range{dynamicStart, dynamicStart + grid.launch().dynamicSharedBytes})
          .end;
  for (unsigned block = 0; block < grid.blocksInCluster(); ++block)
    shared_.push_back({RaceShadow(end), ByteSet(end)});
  for (const SiteFacts &site : kernel_.sites) {
    const VariableFacts *variable = variableOf(kernel_, site, MemorySpace::Shared);
    arrayOfSite_.push_back(variable && !variable->isDynamicShared
                               ? nearestSharedArray(variable->shared.start)
                               : sharedArrays_.size() - 1);
  }
}

AccessChecker::~AccessChecker() {
  for (uint32_t site = 0; site < recent_.size(); ++site) flush(site);
}

void AccessChecker::start() {
  isEarly_ = grid_.mayStartEarly();
  for (const uint32_t site : safeInBlock_) safeReads_[site].clear();
  safeInBlock_.clear();
  for (SharedMemory &memory : shared_) {
    memory.written.removeAlone({0, sharedArrays_.back().end});
    memory.isWritten.assign(sharedArrays_.size(), false);
  }
}

void AccessChecker::syncBlock(unsigned block) {
  SharedMemory &memory = shared_[block];
  for (size_t array = 0; array < sharedArrays_.size(); ++array)
    if (!memory.isWritten[array])
      memory.isWritten[array] =
          memory.written.find(sharedArrays_[array], false) == sharedArrays_[array].end;
}

uint64_t AccessChecker::channelBase(MemorySpace space) const {
  // Beyond every pointer.
  return space == MemorySpace::Shared
             ? uint64_t{1} << 60 | grid_.numbering().clusterOf(ordering_.firstThread()) *
                                       abi::kMaxClusterBlocks * kSharedStride
             : 0;
}

LaneMask AccessChecker::lanesWithin(const AccessPattern &pattern, Range bounds) {
  LaneMask within = 0;
  for (const unsigned lane : Lanes{pattern.lanes})
    if (bounds.contains(pattern.addressOf(lane)) && pattern.rangeOf(lane).end <= bounds.end)
      within |= laneBit(lane);
  return within;
}

bool AccessChecker::overhangsHarmlessly(const Access &access, unsigned lane, Range bounds) {
  const Range range = access.pattern.rangeOf(lane);
  return range.end > bounds.end && bounds.contains(access.site.usedPartOf(range));
}

void AccessChecker::check(const abi::Event &event, const SiteFacts &site, unsigned warp) {
  if (site.isUnchecked) return;
  const auto [pattern, base] = patterns_[event.site].find(event, 0, site.bytes);
  pattern.base = base;
  const Access access{event, site, warp, pattern};
  if (!access.pattern.isAligned()) return reportMisaligned(access);
  if (event.space == MemorySpace::Shared) return checkShared(access);
  if (event.space == MemorySpace::Local) return checkLocal(access);
  checkGlobal(access);
}

void AccessChecker::allowReads(const Access &access, Range addresses) {
  const SiteFacts &site = access.site;
  SafeReads &reads = safeReads_[access.event.site];
  // The last warp of a row may hang over the edge, and come here every time.
  if (site.writes() || site.isStrong() || site.isAsync || site.onlyWaits || reads.isFor(addresses))
    return;
  reads.allow(access.event, site.bytes, addresses);
  if (access.event.space == MemorySpace::Shared) safeInBlock_.push_back(access.event.site);
}

// --- Global and constant memory

[[gnu::always_inline]] inline void AccessChecker::checkGlobal(const Access &access) {
  const Recent &recent = recent_[access.event.site];
  if (access.pattern.isWithin(recent.addresses) && !recent.use->region->isFreedFor(grid_.ticket()))
    return checkInRegion(access);
  checkGlobalByLanes(access);
}

void AccessChecker::checkGlobalByLanes(const Access &access) {
  const Recent &recent = recent_[access.event.site];
  for (LaneMask left = access.pattern.lanes; left;) {
    const unsigned lane = lowestLane(left);
    const LaneMask within =
        findRegion(access, lane) ? lanesWithin(access.pattern, recent.addresses) & left : 0;
    if (within) checkInRegion(access.with(access.pattern.narrowedTo(within)));
    left &= ~(within | laneBit(lane));
  }
}

// Makes the lane's allocation the site's recent one, or reports why it has none.
bool AccessChecker::findRegion(const Access &access, unsigned lane) {
  const uint32_t site = access.event.site;
  const Range range = access.pattern.rangeOf(lane);
  const RegionPtr region =
      grid_.originOf(site) ? grid_.originOf(site) : grid_.regions.nearest(range.start);
  if (region && region->addresses.contains(range.start) && range.end <= region->addresses.end &&
      !region->isFreedFor(grid_.ticket())) {
    RegionUse &use = grid_.use(region, access.site);
    if (use.shadow) {
      flush(site);
      recent_[site] = {.use = &use,
                       .addresses = region->addresses,
                       .touchedBytes = {use.touched[size_t(modeOf(access.site))].bytes,
                                        region->bytes(),
                                        std::rotr(access.site.usedPattern(),
                                                  int(region->addresses.start % 64))}};
      return true;
    }
  }
  if (region && overhangsHarmlessly(access, lane, region->addresses) &&
      !region->isFreedFor(grid_.ticket()))
    return false;
  if (auto finding = begin(kindOfStrayAccess(region.get(), grid_.ticket(), range), access, lane)) {
    explainStrayAccess(*finding, region.get(), grid_.ticket(), range,
                       fmt::format("a {}-byte {}", access.site.bytes, access.site.noun()));
    if (!region && access.site.findsCallee) finding->help = kHelpForHostFunctions;
    grid_.report(*finding, precedence());
  }
  return false;
}

void AccessChecker::flush(uint32_t site) {
  Recent &recent = recent_[site];
  if (!recent.use) return;
  recent.touchedBytes.flush();
  grid_.addTouched(*recent.use, kernel_.sites[site], recent.touched, recent.touchedEarly);
}

void AccessChecker::addEarlyAccess(const Access &access, Recent &recent) {
  ByteSet &bytes = recent.use->touchedEarly[size_t(modeOf(access.site))].bytes;
  access.pattern.forEachRun(recent.addresses.start, [&](Range run) {
    bytes.add(run);
    recent.touchedEarly.cover(run);
  });
}

void AccessChecker::checkRegionIsWritten(const Access &access, const Recent &recent) {
  ByteSet &written = recent.use->shadow->written;
  const uint64_t start = recent.addresses.start;
  const Region &region = *recent.use->region;
  for (std::optional<unsigned> lane, noticed; (lane = findUnwritten(access, written, start, start));
       noticed = lane) {
    if (!region.isHostVisible || lane == noticed) {
      reportUnwritten(access, *lane, {}, &region);
      break;
    }
    const Range range = access.pattern.rangeOf(*lane);
    region.noticeHostWrites(*recent.use->shadow, {range.start - start, range.end - start});
  }
  if (access.site.writes()) access.pattern.forEachRun(start, [&](Range run) { written.add(run); });
}

[[gnu::always_inline]] inline void AccessChecker::checkInRegion(const Access &access) {
  const auto &[event, site, warp, pattern] = access;
  Recent &recent = recent_[event.site];
  RegionUse &use = *recent.use;
  const uint64_t start = recent.addresses.start;
  if (!use.shadow->isAllWritten()) checkRegionIsWritten(access, recent);
  if (site.writes() || !site.synchronises()) {
    const Range hull{pattern.hull().start - start, pattern.hull().end - start};
    const Range known = recent.touchedBytes.known();
    if (!known.contains(hull))
      pattern.forEachRun(start, [&](Range run) { recent.touchedBytes.add(run); });
    else if (!use.raceShadow && use.shadow->isAllWritten() && !use.region->allocatingSite &&
             !grid_.mayStartEarly())
      allowReads(access, {start + known.start, start + known.end});
    recent.touched.cover(hull);
    if (isEarly_) [[unlikely]]
      addEarlyAccess(access, recent);
  }
  if (use.raceShadow) checkRaces(access, *use.raceShadow, use.tag, start, use.region.get());
}

void AccessChecker::allocate(const abi::Event &event) {
  for (const unsigned lane : Lanes{event.lanes})
    if (const uint64_t start = event.firstWord(lane))
      grid_.regions.add({driver::MemoryOrigin::Plain, start,
                         std::max<uint64_t>(event.furtherWords()[0][lane], 1)},
                        &kernel_.sites[event.site]);
}

void AccessChecker::free(const abi::Event &event, unsigned warp) {
  const SiteFacts &site = kernel_.sites[event.site];
  for (const unsigned lane : Lanes{event.lanes}) {
    const uint64_t pointer = event.firstWord(lane);
    if (!pointer || grid_.regions.free(pointer, &site)) continue;
    grid_.hasFatalFinding = true;
    if (!grid_.isNew(Kind::InvalidFree, site.place, 0, precedence())) continue;
    Finding finding{.locations = {grid_.locate(site, "freed", threadOf(warp, lane))}};
    explainBadFree(finding, grid_.regions.holding(pointer).get(), pointer, "a kernel's free");
    grid_.report(finding, precedence());
  }
}

// --- Shared memory

size_t AccessChecker::nearestSharedArray(uint64_t offset) const {
  const auto distanceTo = [&](Range array) {
    return offset < array.start ? 2 * (array.start - offset) + kSharedStride
                                : offset - std::min(offset, array.end - 1);
  };
  const bool hasNoDynamic = sharedArrays_.back().isEmpty() && sharedArrays_.size() > 1;
  const std::span arrays(sharedArrays_.data(), sharedArrays_.size() - hasNoDynamic);
  return std::ranges::min_element(arrays, {}, distanceTo) - arrays.begin();
}

Range AccessChecker::sharedBounds(uint64_t block, size_t array) const {
  return {block * kSharedStride + sharedArrays_[array].start,
          block * kSharedStride + sharedArrays_[array].end};
}

[[gnu::always_inline]] inline void AccessChecker::checkShared(const Access &access) {
  const unsigned block = grid_.blockOf(access.warp);
  const size_t array = arrayOfSite_[access.event.site];
  if (access.pattern.isWithin(sharedBounds(block, array)))
    return checkInBlock(access, block, array);
  checkSharedByLanes(access);
}

void AccessChecker::checkSharedByLanes(const Access &access) {
  const unsigned ownBlock = grid_.blockOf(access.warp);
  size_t &array = arrayOfSite_[access.event.site];
  const bool isBound = variableOf(kernel_, access.site, MemorySpace::Shared);
  for (LaneMask left = access.pattern.lanes; left;) {
    const unsigned lane = lowestLane(left);
    const uint64_t address = access.pattern.addressOf(lane);
    const uint64_t block =
        address / kSharedStride < shared_.size() ? address / kSharedStride : ownBlock;
    if (!isBound) array = nearestSharedArray(address % kSharedStride);
    const LaneMask within = lanesWithin(access.pattern, sharedBounds(block, array)) & left;
    if (within) checkInBlock(access.with(access.pattern.narrowedTo(within)), block, array);
    if (!(within & laneBit(lane)) && !overhangsHarmlessly(access, lane, sharedBounds(block, array)))
      reportOverrun(
          access, lane, sharedBounds(block, array), describeShared(array),
          array + 1 == sharedArrays_.size()
              ? "the third argument of a launch is the size of dynamic shared memory, in bytes"
              : "check the index, and that the array is as long as the block is large");
    left &= ~(within | laneBit(lane));
  }
}

void AccessChecker::checkSharedIsWritten(const Access &access, unsigned block, size_t array) {
  ByteSet &written = shared_[block].written;
  const uint64_t origin = uint64_t{block} * kSharedStride;
  if (const auto lane = findUnwritten(access, written, origin, origin + sharedArrays_[array].start))
    reportUnwritten(access, *lane, describeInShared(access.pattern.addressOf(*lane) - origin));
  if (access.site.writes())
    access.pattern.forEachRun(origin, [&](Range run) { written.addAlone(run); });
}

[[gnu::always_inline]] inline void AccessChecker::checkInBlock(const Access &access, unsigned block,
                                                               size_t array) {
  SharedMemory &memory = shared_[block];
  if (!memory.isWritten[array]) checkSharedIsWritten(access, block, array);
  if (!access.site.isQuiet || shared_.size() > 1)
    checkRaces(access, memory.raceShadow, 1, uint64_t{block} * kSharedStride, nullptr);
  else if (memory.isWritten[array])
    allowReads(access, sharedArrays_[array]);
}

// --- Local memory

void AccessChecker::beginLocalVariable(const abi::Event &event, unsigned warp) {
  const SiteFacts &site = kernel_.sites[event.site];
  const uint64_t start = event.firstWord(lowestLane(event.lanes));
  const Range range{start, start + site.bytes};
  if (std::ranges::none_of(localVariables_, [&](const LocalVariable &known) {
        return known.is(site.variable, range);
      }))
    localVariables_.push_back({site.variable, range});
  std::vector<LaneMask> &writers = localWriters_[warp];
  if (writers.size() < range.end) writers.resize(range.end);
  for (LaneMask &lanes : std::span(writers).subspan(start, site.bytes)) lanes &= ~event.lanes;
}

void AccessChecker::call(const abi::Event &event, unsigned warp) {
  const SiteFacts &site = kernel_.sites[event.site];
  if (!kernel_.passesLocalArrays || site.arguments.empty()) return;
  auto &calls = calls_[{warp, site.callee}];
  for (const unsigned lane : Lanes{event.lanes}) calls[lane] = &site;
}

const Provenance &AccessChecker::followArguments(const SiteFacts &site, unsigned warp,
                                                 unsigned lane) const {
  const Provenance *pointer = &site;
  for (const SiteFacts *user = &site; pointer->origin.kind == Origin::Kind::Argument;) {
    const auto calls = calls_.find({warp, user->function});
    user = calls == calls_.end() ? nullptr : calls->second[lane];
    if (!user) break;
    pointer = &user->arguments[pointer->origin.index];
  }
  return *pointer;
}

void AccessChecker::checkLocal(const Access &access) {
  if (access.site.origin.kind != Origin::Kind::Argument || !kernel_.passesLocalArrays)
    return checkLocal(access, access.site);
  for (LaneMask left = access.pattern.lanes; left;) {
    const Provenance &pointer = followArguments(access.site, access.warp, lowestLane(left));
    LaneMask alike = 0;
    for (const unsigned lane : Lanes{left})
      if (&followArguments(access.site, access.warp, lane) == &pointer) alike |= laneBit(lane);
    checkLocal(access.with(access.pattern.narrowedTo(alike)), pointer);
    left &= ~alike;
  }
}

void AccessChecker::checkLocal(const Access &access, const Provenance &pointer) {
  const bool isBound = variableOf(kernel_, pointer, MemorySpace::Local);
  const std::optional<LocalArray> &array = pointer.localArray;
  LaneMask left = access.pattern.lanes;
  Range nearest;
  for (const LocalVariable &variable : localVariables_) {
    if (isBound && variable.index != pointer.origin.index) continue;
    Range bounds = variable.addresses;
    if (bounds.end > localWriters_[access.warp].size()) continue;
    if (array)
      bounds = {bounds.start + array->offsets.start,
                std::min(bounds.end, bounds.start + array->offsets.end)};
    if (access.pattern.isWithin(bounds)) return checkInLocalVariable(access, variable);
    const LaneMask within = lanesWithin(access.pattern, bounds) & left;
    if (within) checkInLocalVariable(access.with(access.pattern.narrowedTo(within)), variable);
    left &= ~within;
    for (const unsigned lane : Lanes{left})
      if (overhangsHarmlessly(access, lane, bounds)) left &= ~laneBit(lane);
    if (nearest.isEmpty() || bounds.start <= access.pattern.hull().start) nearest = bounds;
  }
  if (left)
    reportOverrun(access, lowestLane(left), nearest, describeLocal(pointer, nearest),
                  "check the index against the length of the local array");
}

void AccessChecker::checkInLocalVariable(const Access &access, const LocalVariable &variable) {
  const AccessPattern &pattern = access.pattern;
  const std::span<LaneMask> writers = localWriters_[access.warp];
  // Usually all lanes have one address.
  const auto forEachGroup = [&](const auto &visit) {
    if (pattern.hull().end - pattern.hull().start == pattern.bytes)
      return visit(writers.subspan(pattern.hull().start, pattern.bytes), pattern.lanes);
    for (const unsigned lane : Lanes{pattern.lanes})
      visit(writers.subspan(pattern.addressOf(lane), pattern.bytes), laneBit(lane));
  };
  if (access.site.writes())
    return forEachGroup([](std::span<LaneMask> bytes, LaneMask lanes) {
      for (LaneMask &byte : bytes) byte |= lanes;
    });
  LaneMask lacking = 0;
  forEachGroup([&](std::span<LaneMask> bytes, LaneMask lanes) {
    for (const LaneMask byte : bytes) lacking |= lanes & ~byte;
  });
  if (!lacking || !access.site.needsValue) return;
  const auto anyWritten = [&](unsigned lane, Range range) {
    return std::ranges::any_of(writers.subspan(range.start, range.end - range.start),
                               [&](LaneMask byte) { return byte & laneBit(lane); });
  };
  if (const auto lane = findUnwritten(access, variable.addresses.start, anyWritten))
    reportUnwritten(
        access, *lane,
        describePosition(pattern.rangeOf(*lane), variable.addresses, "the thread's local memory"));
}

// --- All spaces

template <class AnyWritten>
std::optional<unsigned> AccessChecker::findUnwritten(const Access &access, uint64_t start,
                                                     const AnyWritten &anyWritten) {
  const SiteFacts &site = access.site;
  for (const unsigned lane : Lanes{access.pattern.lanes}) {
    const Range range = access.pattern.rangeOf(lane);
    for (const unsigned element : Lanes{site.computedElements}) {
      const uint64_t first = range.start + element * site.elementBytes;
      if (!anyWritten(lane, Range{first, first + site.elementBytes})) return lane;
    }
    if (!anyWritten(
            lane, Range{std::max(start, range.start - range.start % kLargestAlignment), range.end}))
      return lane;
  }
  return std::nullopt;
}

// The set holds offsets from `origin`, and the array begins at `start`.
std::optional<unsigned> AccessChecker::findUnwritten(const Access &access, const ByteSet &written,
                                                     uint64_t origin, uint64_t start) {
  if (!access.site.needsValue) return std::nullopt;
  bool hasAll = true;
  access.pattern.forEachRun(origin, [&](Range run) { hasAll &= written.hasAll(run); });
  if (hasAll) return std::nullopt;
  return findUnwritten(access, start, [&](unsigned, Range range) {
    return written.find({range.start - origin, range.end - origin}, true) < range.end - origin;
  });
}

[[gnu::noinline]] void AccessChecker::checkRaces(const Access &access, RaceShadow &raceShadow,
                                                 uint64_t tag, uint64_t start,
                                                 const Region *region) {
  const RegionUse *use = region ? recent_[access.event.site].use : nullptr;
  const WarpAccess warpAccess{access.event,
                              access.pattern,
                              threadOf(access.warp, 0),
                              start,
                              channelBase(access.event.space),
                              !region,
                              use && (access.site.writes()
                                          ? use->isCached.load()
                                          : access.site.isNonCoherent && use->isWritten)};
  for (const Race &race : races_.check(raceShadow, tag, warpAccess)) reportRace(race, region);
}

} // namespace cuweft::check
