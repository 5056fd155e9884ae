#include "check/kernel/cluster.h"

#include <utility>

namespace cuweft::check {

using abi::EventKind;

ClusterChecker::ClusterChecker(GridChecker &grid)
    : grid_(grid), ordering_(grid.numbering(), grid.blocksInCluster(), grid.channels),
      accesses_(grid, ordering_), barriers_(grid, ordering_), progress_(grid) {}

ClusterChecker::~ClusterChecker() {
  setRunning(false);
  if (ordering_.hasAssumedOrder()) grid_.timeline.reporter.report(Gap::Synchronisation);
}

void ClusterChecker::setRunning(bool isRunning) {
  const int change = isRunning - std::exchange(isRunning_, isRunning);
  grid_.residentClusters += change;
  grid_.timeline.runningClusters += change;
}

void ClusterChecker::start(uint64_t index) {
  setRunning(true);
  ordering_.start(index);
  accesses_.start();
  barriers_.start();
  progress_.start();
}

void ClusterChecker::finish() {
  progress_.finish();
  setRunning(false);
}

void ClusterChecker::observe(unsigned block, cpu::Events events) {
  const unsigned firstWarp = block << (grid_.numbering().blockShift - ThreadNumbering::kWarpShift);
  const SiteFacts *const sites = grid_.kernel().sites.data();
  for (const abi::Event &event : events) observe(event, sites[event.site], firstWarp + event.warp);
}

[[gnu::always_inline]] inline void ClusterChecker::observe(const abi::Event &event,
                                                           const SiteFacts &site, unsigned warp) {
  ordering_.resume(warp, event.lanes);
  switch (site.kind) {
  case EventKind::Load:
  case EventKind::Store:
  case EventKind::Atomic: return observeAccess(event, site, warp);
  case EventKind::Fence:
    ordering_.acquire(warp, site.isNarrow);
    return ordering_.release(warp, event.lanes, site.isNarrow);
  case EventKind::Barrier: return barriers_.arriveAtBarrier(event, warp);
  case EventKind::ClusterWait: return barriers_.waitForCluster(event, warp);
  case EventKind::WarpArrival: return barriers_.arriveInWarp(event, warp);
  case EventKind::WarpDeparture: return barriers_.departInWarp(event, warp);
  case EventKind::Malloc: return accesses_.allocate(event);
  case EventKind::Free: return accesses_.free(event, warp);
  case EventKind::LocalVariable: return accesses_.beginLocalVariable(event, warp);
  case EventKind::ClusterArrival:
  case EventKind::BarrierState:
  case EventKind::DependencyWait:
  case EventKind::Call:
  case EventKind::Reached:
  case EventKind::Guard:
  case EventKind::StoredValue:
  case EventKind::AsyncIssue:
  case EventKind::AsyncSourceRead:
  case EventKind::AsyncCompletion:
  case EventKind::ProxyFence: return;
  }
}

[[gnu::always_inline]] inline void
ClusterChecker::observeAccess(const abi::Event &event, const SiteFacts &site, unsigned warp) {
  accesses_.check(event, site, warp);
  if (event.space == abi::MemorySpace::Local) return;
  if (site.isPoll)
    progress_.polled(event, ordering_.firstThread() + warp * abi::kWarpSize,
                     accesses_.lastRegionOf(event.site));
  else if (!site.onlyWaits)
    progress_.worked();
  if (site.isStrong()) observeStrongAccess(event, site, warp);
}

void ClusterChecker::observeStrongAccess(const abi::Event &event, const SiteFacts &site,
                                         unsigned warp) {
  if (site.writes() && site.releases()) ordering_.release(warp, event.lanes, site.isNarrow);
  const bool publishes = site.writes() && grid_.kernel().mayRelease;
  const bool observes = site.kind != EventKind::Store && (site.use != Use::Dead || site.acquires());
  if (!publishes && !observes) return;
  const uint64_t base = accesses_.channelBase(event.space);
  std::optional<uint64_t> last;
  for (const unsigned lane : Lanes{event.lanes}) {
    const uint64_t channel = base + event.firstWord(lane);
    if (publishes && std::exchange(last, channel) != channel) ordering_.strongWrite(warp, channel);
    if (observes) ordering_.strongRead(warp, lane, channel, site);
  }
}

void ClusterChecker::barrierCompleted(unsigned block, unsigned id) {
  if (barriers_.completeBarrier(block, id)) accesses_.syncBlock(block);
}

} // namespace cuweft::check
