#include "check/kernel/cluster.h"

#include <utility>

namespace cuweft::check {

using abi::EventKind;

ClusterChecker::ClusterChecker(GridChecker &grid)
    : grid_(grid),
      ordering_(grid.numbering(), grid.blocksInCluster(), grid.channels, grid.kernel().mayRelease),
      accesses_(grid, ordering_), barriers_(grid, ordering_), async_(grid, ordering_, accesses_),
      peers_(grid, ordering_), progress_(grid) {}

ClusterChecker::~ClusterChecker() {
  accesses_.memo.catchUp();
  setRunning(false);
  if (ordering_.hasAssumedOrder()) grid_.timeline.reporter.report(Gap::Synchronisation);
}

void ClusterChecker::setRunning(bool isRunning) {
  const int change = isRunning - std::exchange(isRunning_, isRunning);
  if (!change) return;
  grid_.residentClusters += change;
  grid_.timeline.runningClusters += change;
}

void ClusterChecker::start(uint64_t index) {
  setRunning(true);
  ordering_.start(index);
  accesses_.start();
  barriers_.start();
  async_.start();
  peers_.start();
  progress_.start();
}

void ClusterChecker::finish(bool startsAnother) {
  accesses_.memo.endStretch();
  peers_.finish();
  progress_.finish();
  setRunning(startsAnother);
}

void ClusterChecker::observe(unsigned block, cpu::Events events) {
  const unsigned firstWarp = block << (grid_.numbering().blockShift - ThreadNumbering::kWarpShift);
  const SiteFacts *const sites = grid_.kernel().sites.data();
  for (const abi::Event &event : events) {
    const SiteFacts &site = sites[event.site];
    const unsigned warp = firstWarp + event.warp;
    if (site.isPlainAccess)
      observePlainAccess(event, site, warp);
    else if (site.kind == EventKind::Barrier && site.words == 0)
      barriers_.arriveAtSyncthreads(event, site, block, warp);
    else
      observe(event, site, warp);
  }
  accesses_.endBatch();
}

[[gnu::always_inline]] inline void ClusterChecker::observe(const abi::Event &event,
                                                           const SiteFacts &site, unsigned warp) {
  if (site.mayOrder || event.space == abi::MemorySpace::Shared) accesses_.memo.catchUp();
  if (!site.isOutOfTurn) ordering_.resume(warp, event.lanes);
  switch (site.kind) {
  case EventKind::Load:
  case EventKind::Store:
  case EventKind::Atomic: return observeAccess(event, site, warp);
  case EventKind::Fence:
    ordering_.acquire(warp, site.isNarrow);
    return ordering_.release(warp, event.lanes, site.isNarrow);
  case EventKind::Barrier: return barriers_.arriveAtBarrier(event, site, warp);
  case EventKind::ClusterArrival:
  case EventKind::ClusterWait: return observeClusterBarrier(event, site, warp);
  case EventKind::WarpArrival: return barriers_.arriveInWarp(event, warp);
  case EventKind::WarpDeparture: return barriers_.departInWarp(event, site, warp);
  case EventKind::Malloc: return accesses_.global.allocate(event);
  case EventKind::Free: return accesses_.global.free(event, warp);
  case EventKind::LocalVariable: return accesses_.local.beginVariable(event, warp);
  case EventKind::UnsetValue: return accesses_.reporter.reportUnset(event, warp);
  case EventKind::Call: return accesses_.local.call(event, warp);
  case EventKind::BarrierState: return progress_.sawBarrier(event);
  case EventKind::PhaseEnd:
    for (const unsigned lane : Lanes{event.lanes})
      ordering_.endPhase(ordering_.channelBase(abi::MemorySpace::Shared) + event.firstWord(lane));
    return;
  case EventKind::DependencyWait: return accesses_.global.awaitDependencies();
  case EventKind::AsyncIssue: return async_.issue(event, warp);
  case EventKind::AsyncSourceRead: return async_.complete(event, true);
  case EventKind::AsyncCompletion: return async_.complete(event, false);
  case EventKind::ProxyFence: return ordering_.fenceProxy(warp);
  case EventKind::Reached:
  case EventKind::Guard:
  case EventKind::StoredValue:
  case EventKind::Filtered: return;
  }
}

// A split barrier is like an mbarrier, at an address that no variable has.
void ClusterChecker::observeClusterBarrier(const abi::Event &event, const SiteFacts &site,
                                           unsigned warp) {
  const bool isSplit = grid_.kernel().splitsClusterBarrier;
  const uint64_t channel = ordering_.channelBase(abi::MemorySpace::Shared);
  if (site.onlyArrives) {
    peers_.arrive(event, warp);
    if (isSplit && site.releases()) ordering_.release(warp, event.lanes, site.isNarrow);
    if (isSplit) ordering_.strongWrite(warp, channel, true);
    return;
  }
  peers_.wait(event, warp);
  barriers_.waitForCluster(event, warp);
  for (const unsigned lane : Lanes{isSplit ? event.lanes : 0})
    ordering_.strongRead(warp, lane, channel, site);
}

[[gnu::always_inline]] inline void
ClusterChecker::observePlainAccess(const abi::Event &event, const SiteFacts &site, unsigned warp) {
  if (event.space != abi::MemorySpace::Local) progress_.worked();
  if (event.space == abi::MemorySpace::Shared && accesses_.memo.isHolding())
    return accesses_.memo.hold(event);
  ordering_.resume(warp, event.lanes);
  accesses_.check(event, site, warp);
  if (hasPeers_ && event.space == abi::MemorySpace::Shared) peers_.access(event, site, warp);
}

void ClusterChecker::observeAccess(const abi::Event &event, const SiteFacts &site, unsigned warp) {
  if (!async_.isIdle()) [[unlikely]]
    async_.access(event, site, warp);
  accesses_.check(event, site, warp);
  if (event.space == abi::MemorySpace::Local) return;
  if (hasPeers_ && event.space == abi::MemorySpace::Shared) peers_.access(event, site, warp);
  if (site.isPoll)
    progress_.polled(event, ordering_.firstThread() + warp * abi::kWarpSize,
                     accesses_.global.lastRegionOf(event.site));
  else if (!site.onlyWaits)
    progress_.worked();
  if (site.isStrong()) observeStrongAccess(event, site, warp);
}

void ClusterChecker::observeStrongAccess(const abi::Event &event, const SiteFacts &site,
                                         unsigned warp) {
  if (site.writes() && site.releases()) ordering_.release(warp, event.lanes, site.isNarrow);
  const bool publishes = site.writes() && grid_.kernel().mayRelease;
  const bool observes = site.observes();
  if (!publishes && !observes) return;
  const uint64_t base = ordering_.channelBase(event.space);
  std::optional<uint64_t> last;
  for (const unsigned lane : Lanes{event.lanes}) {
    const uint64_t channel = base + event.firstWord(lane);
    if (publishes && std::exchange(last, channel) != channel)
      ordering_.strongWrite(warp, channel, site.isArrival);
    if (site.endsPhase) ordering_.endPhase(channel);
    if (observes) ordering_.strongRead(warp, lane, channel, site);
  }
  if (last && observes && event.space == abi::MemorySpace::Global && !site.isPoll &&
      !site.isNarrow && !grid_.kernel().waits)
    ordering_.drawTicket(warp, *last);
}

void ClusterChecker::clusterBarrierCompleted() {
  barriers_.completeClusterBarrier();
  if (grid_.kernel().splitsClusterBarrier)
    ordering_.endPhase(ordering_.channelBase(abi::MemorySpace::Shared));
}

void ClusterChecker::barrierCompleted(unsigned block, unsigned id) {
  accesses_.memo.endStretch();
  if (barriers_.completeBarrier(block, id)) accesses_.syncBlock(block);
}

} // namespace cuweft::check
