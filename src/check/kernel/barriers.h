// Checks the barriers and warp operations of one cluster at a time, and tells Ordering of them.
#pragma once

#include "check/kernel/grid.h"

#include <utility>

namespace cuweft::check {

class BarrierChecker {
public:
  BarrierChecker(GridChecker &grid, Ordering &ordering);

  void start();
  // `warp` is the event's within the cluster.
  [[gnu::always_inline]] void arriveAtSyncthreads(const abi::Event &event, const SiteFacts &site,
                                                  unsigned block, unsigned warp) {
    barriers_[block * abi::kBarrierCount].waiters.push_back({&site, warp, event.lanes});
  }
  void arriveAtBarrier(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void waitForCluster(const abi::Event &event, unsigned warp);
  void arriveInWarp(const abi::Event &event, unsigned warp) {
    // A whole warp that names all of itself can do no wrong.
    const bool isWhole = event.lanes == abi::kAllLanes && event.groups == 1 && !event.offsets &&
                         LaneMask(event.bases()[0]) == abi::kAllLanes;
    warps_[warp].isWhole = isWhole;
    if (!isWhole) arriveInPart(event, warp);
  }
  void departInWarp(const abi::Event &event, const SiteFacts &site, unsigned warp) {
    if (std::exchange(warps_[warp].isWhole, false) && site.ordersMemory)
      ordering_.syncLanes(warp, abi::kAllLanes);
    if (event.lanes & warps_[warp].arrived) departInPart(event, site, warp);
    if (site.awaitsProducts) ordering_.awaitProducts(warp);
  }

  // Returns whether it was a barrier of the whole block.
  bool completeBarrier(unsigned block, unsigned id);
  void completeClusterBarrier();
  void reportBlocked();

private:
  struct Waiter {
    const SiteFacts *site;
    unsigned warp;
    LaneMask lanes;
  };
  struct Barrier {
    std::vector<Waiter> waiters;
    bool isPartial = false;
    Release arrivals; // If it is.
  };
  struct Warp {
    LaneMask arrived = 0;
    bool isWhole = false; // All have arrived at once, which the other members do not record.
    std::array<LaneMask, abi::kWarpSize> members;
    std::array<uint8_t, abi::kWarpSize> sources;
    std::array<uint32_t, abi::kWarpSize> sites;
  };

  Precedence precedence() const { return grid_.precedenceOf(ordering_.firstThread()); }
  void arriveInPart(const abi::Event &event, unsigned warp);
  void departInPart(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void addWaiters(Finding &finding, std::span<const Waiter> waiters) const;
  void reportLane(unsigned warp, unsigned lane, const std::string &message, const char *help);

  GridChecker &grid_;
  Ordering &ordering_;
  std::vector<Barrier> barriers_; // By block, then by id.
  std::vector<Waiter> clusterWaiters_;
  std::vector<Warp> warps_;
  bool hasHadPartial_ = false;
};

} // namespace cuweft::check
