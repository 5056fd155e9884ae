#include "check/kernel/barriers.h"

#include <fmt/core.h>

namespace cuweft::check {

using abi::kWarpSize;

BarrierChecker::BarrierChecker(GridChecker &grid, Ordering &ordering)
    : grid_(grid), ordering_(ordering), barriers_(grid.blocksInCluster() * abi::kBarrierCount),
      warps_((size_t{1} << grid.numbering().clusterShift) / kWarpSize) {}

void BarrierChecker::start() {
  if (std::exchange(hasHadPartial_, false)) std::ranges::fill(barriers_, Barrier());
  clusterWaiters_.clear();
}

void BarrierChecker::arriveAtBarrier(const abi::Event &event, const SiteFacts &site,
                                     unsigned warp) {
  const unsigned lane = lowestLane(event.lanes);
  Barrier &barrier = barriers_[grid_.blockOf(warp) * abi::kBarrierCount +
                               event.firstWord(lane) % abi::kBarrierCount];
  // With a count of threads, a barrier is meant for warps that do different things.
  if (event.furtherWords()[0][lane]) {
    barrier.isPartial = hasHadPartial_ = true;
    ordering_.warpArrives(warp, barrier.arrivals);
  }
  if (!site.onlyArrives) barrier.waiters.push_back({&site, warp, event.lanes});
}

bool BarrierChecker::completeBarrier(unsigned block, unsigned id) {
  Barrier &barrier = barriers_[block * abi::kBarrierCount + id];
  if (barrier.isPartial) {
    const unsigned warpsInBlock = (1U << grid_.numbering().blockShift) / kWarpSize;
    uint32_t waiting = 0;
    for (const Waiter &waiter : barrier.waiters) {
      waiting |= 1U << waiter.warp % warpsInBlock;
      ordering_.warpArrives(waiter.warp, barrier.arrivals);
    }
    ordering_.syncWarps(block, id, waiting, barrier.arrivals);
    barrier = {};
    return false;
  }

  const SiteFacts *first = barrier.waiters.empty() ? nullptr : barrier.waiters[0].site;
  const auto stray = std::ranges::find_if(barrier.waiters, [&](const Waiter &waiter) {
    return waiter.site != first && waiter.site->mustBeUniform && first->mustBeUniform;
  });
  // Any but barrier 0 comes from inline PTX, in which specialised warps meet from different code.
  if (id == 0 && stray != barrier.waiters.end() &&
      grid_.isNew(Kind::Barrier, first->place, stray->site->place, precedence())) {
    Finding finding{Kind::Barrier,
                    fmt::format("the threads of {} wait at different barriers",
                                grid_.describeBlock(ordering_.threadOf(stray->warp, 0))),
                    {},
                    "all threads of a block must reach the same __syncthreads(): move it out of "
                    "branches and loops that depend on the thread"};
    addWaiters(finding, barrier.waiters);
    grid_.report(finding, precedence());
  }
  barrier.waiters.clear();
  ordering_.syncBlock(block);
  return true;
}

void BarrierChecker::waitForCluster(const abi::Event &event, unsigned warp) {
  clusterWaiters_.push_back({&grid_.kernel().sites[event.site], warp, event.lanes});
}

void BarrierChecker::completeClusterBarrier() {
  clusterWaiters_.clear();
  if (!grid_.kernel().splitsClusterBarrier) ordering_.syncCluster();
}

void BarrierChecker::arriveInPart(const abi::Event &event, unsigned index) {
  Warp &warp = warps_[index];
  warp.arrived |= event.lanes;
  LaneMask included = 0;
  for (const unsigned lane : Lanes{event.lanes}) {
    warp.members[lane] = event.firstWord(lane);
    warp.sources[lane] = event.furtherWords()[0][lane] % kWarpSize;
    warp.sites[lane] = event.site;
    included |= warp.members[lane] & laneBit(lane);
  }
  if (included == event.lanes) return;
  const unsigned lane = lowestLane(event.lanes & ~included);
  reportLane(
      index, lane,
      fmt::format("lane {} calls a warp operation with the mask {:#010x}, which leaves it out",
                  lane, warp.members[lane]),
      "a mask must name every lane that makes the call; lanes that work in groups each pass their "
      "own group's");
}

// The first lane to go on shows that all who will ever come have arrived.
void BarrierChecker::departInPart(const abi::Event &event, const SiteFacts &site, unsigned index) {
  Warp &warp = warps_[index];
  while (const LaneMask going = event.lanes & warp.arrived) {
    const LaneMask members = warp.members[lowestLane(going)];
    LaneMask present = 0, read = 0;
    for (const unsigned lane : Lanes{warp.arrived})
      if (warp.members[lane] == members) {
        present |= laneBit(lane);
        read |= laneBit(warp.sources[lane]);
      }
    warp.arrived &= ~present;
    if (site.ordersMemory) ordering_.syncLanes(index, present);
    for (const unsigned lane : Lanes{read & ~present ? present : 0})
      if (!(present & laneBit(warp.sources[lane])))
        reportLane(
            index, lane,
            fmt::format("lane {} shuffles from lane {}, which takes no part (the mask is {:#010x})",
                        lane, warp.sources[lane], members),
            "the value is undefined: keep all lanes in the shuffle, and give those without data a "
            "neutral value");
  }
}

void BarrierChecker::reportBlocked() {
  grid_.hasFatalFinding = true;
  for (unsigned index = 0; index < warps_.size(); ++index)
    if (const Warp &warp = warps_[index]; warp.arrived) {
      const unsigned lane = lowestLane(warp.arrived);
      return reportLane(
          index, lane,
          fmt::format("the mask {:#010x} of a warp operation names lanes that never reach it",
                      warp.members[lane]),
          "on a GPU this may hang: take the mask from __ballot_sync before the branch, or move the "
          "call out of the branch");
    }

  std::vector<Waiter> waiters = clusterWaiters_;
  for (const Barrier &barrier : barriers_)
    waiters.insert(waiters.end(), barrier.waiters.begin(), barrier.waiters.end());
  if (waiters.empty() || !grid_.isNew(Kind::Deadlock, waiters[0].site->place, 0, precedence()))
    return;
  Finding finding{Kind::Deadlock,
                  fmt::format("every thread of {} waits at a barrier that the others cannot reach",
                              grid_.describeBlock(ordering_.threadOf(waiters[0].warp, 0))),
                  {},
                  "check each barrier's number and its count of threads, and that all of those "
                  "threads get there"};
  addWaiters(finding, waiters);
  grid_.report(finding, precedence());
}

void BarrierChecker::addWaiters(Finding &finding, std::span<const Waiter> waiters) const {
  struct Crowd {
    uint64_t firstThread = UINT64_MAX, threads = 0;
  };
  std::map<const SiteFacts *, Crowd> crowds;
  for (const auto &[site, warp, lanes] : waiters) {
    Crowd &crowd = crowds[site];
    crowd = {std::min(crowd.firstThread, ordering_.threadOf(warp, lowestLane(lanes))),
             crowd.threads + std::popcount(lanes)};
  }
  for (const auto &[site, crowd] : crowds)
    finding.locations.push_back(
        grid_.locate(*site, fmt::format("reached by {}, led", counted(crowd.threads, "thread")),
                     crowd.firstThread));
}

void BarrierChecker::reportLane(unsigned warp, unsigned lane, const std::string &message,
                                const char *help) {
  const SiteFacts &site = grid_.kernel().sites[warps_[warp].sites[lane]];
  if (grid_.isNew(Kind::WarpSync, site.place, 0, precedence()))
    grid_.report({Kind::WarpSync,
                  message,
                  {grid_.locate(site, "called", ordering_.threadOf(warp, lane))},
                  help},
                 precedence());
}

} // namespace cuweft::check
