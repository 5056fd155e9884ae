#include "check/kernel/shared_accesses.h"

#include <utility>

namespace cuweft::check {

using abi::kSharedStride;
using abi::MemorySpace;

SharedChecker::SharedChecker(const GridChecker &grid, AccessReporter &reporter, RaceDetector &races,
                             std::span<abi::Filter> filters)
    : grid_(grid), layout_(grid.sharedLayout()), reporter_(reporter), races_(races),
      filters_(filters) {
  for (unsigned block = 0; block < grid.blocksInCluster(); ++block)
    memories_.push_back({RaceShadow(layout_.bytes()), ByteSet(layout_.bytes()), nullptr,
                         std::vector<char>(layout_.arrays().size())});
  for (const SiteFacts &site : grid.kernel().sites) {
    if (site.space == MemorySpace::Shared && site.isQuiet && site.mayBeFiltered &&
        memories_.size() == 1)
      filteredSites_.push_back(arrayOfSite_.size());
    const VariableFacts *variable = grid.kernel().variableOf(site, MemorySpace::Shared);
    arrayOfSite_.push_back(variable && !variable->isDynamicShared
                               ? layout_.arrayNearest(variable->shared.start)
                               : layout_.dynamicArray());
  }
}

void SharedChecker::start() {
  static const Ranges nothing;
  for (Memory &memory : memories_) setWritten(memory, nothing);
}

void SharedChecker::setWritten(Memory &memory, const Ranges &ranges) {
  if (std::exchange(memory.becomes, &ranges) == &ranges) return;
  for (size_t index = 0; index < memory.isWritten.size(); ++index) {
    const Range array = layout_.arrays()[index];
    const auto range = std::ranges::upper_bound(ranges, array.start, {}, &Range::end);
    memory.isWritten[index] = range != ranges.end() && range->contains(array);
  }
  updateFilters();
}

ByteSet &SharedChecker::writtenIn(Memory &memory) {
  if (const Ranges *ranges = std::exchange(memory.becomes, nullptr)) {
    memory.written.removeAlone({0, layout_.bytes()});
    for (const Range range : *ranges) memory.written.addAlone(range);
  }
  return memory.written;
}

Ranges SharedChecker::written() {
  return writtenIn(memories_[0]).rangesWithin({0, layout_.bytes()});
}

void SharedChecker::syncBlock(unsigned block) {
  Memory &memory = memories_[block];
  if (memory.becomes) return;
  bool hasChanged = false;
  for (size_t index = 0; index < memory.isWritten.size(); ++index)
    if (const Range array = layout_.arrays()[index]; !memory.isWritten[index] && !array.isEmpty() &&
                                                     memory.written.find(array, false) == array.end)
      memory.isWritten[index] = hasChanged = true;
  if (hasChanged) updateFilters();
}

void SharedChecker::updateFilters() {
  for (const uint32_t site : filteredSites_) {
    const size_t array = arrayOfSite_[site];
    filters_[site] = memories_[0].isWritten[array]
                         ? filterFor(grid_.kernel().sites[site], layout_.arrays()[array])
                         : abi::Filter();
  }
}

Range SharedChecker::boundsOf(uint64_t block, size_t array) const {
  return layout_.arrays()[array].from(-block * kSharedStride);
}

void SharedChecker::check(const Access &access) {
  const unsigned block = grid_.blockOf(access.warp);
  const size_t array = arrayOfSite_[access.event.site];
  if (access.pattern.isWithin(boundsOf(block, array))) return checkInBlock(access, block, array);
  checkByLanes(access);
}

void SharedChecker::checkByLanes(const Access &access) {
  const unsigned ownBlock = grid_.blockOf(access.warp);
  size_t &array = arrayOfSite_[access.event.site];
  const bool isBound = grid_.kernel().variableOf(access.site, MemorySpace::Shared);
  for (LaneMask left = access.pattern.lanes; left;) {
    const unsigned lane = lowestLane(left);
    const uint64_t address = access.pattern.addressOf(lane);
    const uint64_t block =
        address / kSharedStride < memories_.size() ? address / kSharedStride : ownBlock;
    if (!isBound) array = layout_.arrayNearest(address % kSharedStride);
    const Range bounds = boundsOf(block, array);
    const LaneMask within = access.lanesWithin(bounds) & left;
    if (within) checkInBlock(access.with(access.pattern.narrowedTo(within)), block, array);
    if (!(within & laneBit(lane)) && !access.overhangsHarmlessly(lane, bounds))
      reporter_.reportOverrun(
          access, lane, bounds, layout_.describeArray(array),
          array == layout_.dynamicArray()
              ? "the third argument of a launch is the size of dynamic shared memory, in bytes"
              : "check the index, and that the array is as long as the block is large");
    left &= ~(within | laneBit(lane));
  }
}

void SharedChecker::checkInBlock(const Access &access, unsigned block, size_t array) {
  Memory &memory = memories_[block];
  if (!memory.isWritten[array]) checkIsWritten(access, block, array);
  if (access.site.isQuiet && memories_.size() == 1) return;
  for (const Race &race :
       races_.check(access, {memory.raceShadow, 1, uint64_t{block} * kSharedStride}))
    reporter_.reportRace(race, nullptr);
}

void SharedChecker::checkIsWritten(const Access &access, unsigned block, size_t array) {
  ByteSet &written = writtenIn(memories_[block]);
  const uint64_t origin = uint64_t{block} * kSharedStride;
  if (const auto lane = access.findUnwritten(written, origin, boundsOf(block, array).start))
    reporter_.reportUnwritten(access, *lane,
                              layout_.describePlace(access.pattern.addressOf(*lane) - origin));
  if (access.site.writes())
    access.pattern.forEachRun(origin, [&](Range run) { written.addAlone(run); });
}

} // namespace cuweft::check
