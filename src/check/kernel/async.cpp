#include "check/kernel/async.h"

#include <cstring>

namespace cuweft::check {
namespace {

Range rangeOf(const abi::Event &event, const SiteFacts &site, unsigned lane) {
  return {event.firstWord(lane), event.firstWord(lane) + site.bytes};
}

bool overlap(Range a, Range b) { return a.start < b.end && b.start < a.end; }

bool mayConflict(const SiteFacts &pending, const SiteFacts &site) {
  // Threads that fetch the same element get a note from the race detector, and no more.
  const auto isSmallCopy = [](const SiteFacts &each) {
    return each.isAsync && each.writes() && !each.usesAsyncProxy;
  };
  return (pending.writes() || site.writes()) && !(pending.isStrong() && site.isStrong()) &&
         !(isSmallCopy(pending) && isSmallCopy(site));
}

} // namespace

void AsyncChecker::issue(const abi::Event &event, unsigned warp) {
  pending_.push_back({event.firstWord(lowestLane(event.lanes)), warp, event.lanes});
}

void AsyncChecker::access(const abi::Event &event, const SiteFacts &site, unsigned warp) {
  Range hull;
  for (const unsigned lane : Lanes{event.lanes}) hull.cover(rangeOf(event, site, lane));
  for (const Operation &operation : std::span(pending_).first(pending_.size() - site.isAsync))
    for (const Side *side : {&operation.reads, &operation.writes})
      if (side->space == event.space && overlap(side->hull, hull) &&
          mayConflict(*side->pieces[0].site, site))
        compare(operation, *side, event, warp);
  if (site.isAsync)
    add(site.writes() ? pending_.back().writes : pending_.back().reads, event, site);
}

void AsyncChecker::add(Side &side, const abi::Event &event, const SiteFacts &site) {
  side.space = event.space;
  for (const unsigned lane : Lanes{event.lanes}) {
    const Range range = rangeOf(event, site, lane);
    side.hull.cover(range);
    // Only the lanes of a cp.async complete one by one.
    if (site.usesAsyncProxy && !side.pieces.empty() &&
        side.pieces.back().addresses.end == range.start)
      side.pieces.back().addresses.end = range.end;
    else
      side.pieces.push_back({range, &site, lane});
  }
  const size_t used = side.events.size();
  side.events.resize(used + event.bytes / sizeof(uint64_t));
  std::memcpy(&side.events[used], &event, event.bytes);
}

void AsyncChecker::compare(const Operation &operation, const Side &side, const abi::Event &event,
                           unsigned warp) {
  const SiteFacts &site = grid_.kernel().sites[event.site];
  const uint64_t first = ordering_.firstThread();
  for (const unsigned lane : Lanes{event.lanes}) {
    const Range range = site.usedPartOf(rangeOf(event, site, lane));
    for (const Piece &piece : side.pieces) {
      if (!overlap(piece.addresses, range) || !(operation.lanes & laneBit(piece.lane))) continue;
      // CUTLASS has all lanes of a warp issue one bulk store. They too are left to the race
      // detector.
      if (piece.site == &site && operation.warp == warp && piece.lane != lane) continue;
      const Precedence precedence = grid_.precedenceOf(first);
      if (!grid_.isNew(Kind::Race, site.place, piece.site->place, precedence)) return;
      const uint64_t address = std::max(range.start, piece.addresses.start);
      const RegionPtr region =
          side.space == abi::MemorySpace::Shared ? nullptr : grid_.regions.holding(address);
      return accesses_.reporter.reportRace(
          {&site, piece.site, first + warp * abi::kWarpSize + lane,
           first + operation.warp * abi::kWarpSize + piece.lane,
           region ? address - region->addresses.start : address % abi::kSharedStride, false,
           precedence, Race::Cause::Pending},
          region.get());
    }
  }
}

void AsyncChecker::complete(const abi::Event &event, bool onlyReads) {
  const auto operation =
      std::ranges::find(pending_, event.firstWord(lowestLane(event.lanes)), &Operation::number);
  if (operation == pending_.end()) return;
  repeat(operation->reads, operation->warp, event.lanes);
  if (onlyReads) return void(operation->reads = {});
  repeat(operation->writes, operation->warp, event.lanes);
  operation->lanes &= ~event.lanes;
  if (!operation->lanes) pending_.erase(operation);
}

void AsyncChecker::repeat(Side &side, unsigned warp, LaneMask lanes) {
  for (size_t at = 0; at < side.events.size();) {
    auto &event = *reinterpret_cast<abi::Event *>(&side.events[at]);
    at += event.bytes / sizeof(uint64_t);
    const LaneMask all = std::exchange(event.lanes, event.lanes & lanes);
    if (event.lanes) accesses_.check(event, grid_.kernel().sites[event.site], warp);
    event.lanes = all;
  }
}

} // namespace cuweft::check
