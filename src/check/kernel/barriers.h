// Checks the barriers and warp operations of one cluster at a time, and tells Ordering of them.
#pragma once

#include "check/kernel/grid.h"

namespace cuweft::check {

class BarrierChecker {
public:
  BarrierChecker(GridChecker &grid, Ordering &ordering);

  void start();
  // `warp` is the event's within the cluster.
  void arriveAtBarrier(const abi::Event &event, unsigned warp);
  void waitForCluster(const abi::Event &event, unsigned warp);
  void arriveInWarp(const abi::Event &event, unsigned warp);
  void departInWarp(const abi::Event &event, unsigned warp);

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

  uint64_t threadOf(unsigned warp, unsigned lane) const {
    return ordering_.firstThread() + warp * abi::kWarpSize + lane;
  }
  Precedence precedence() const { return grid_.precedenceOf(ordering_.firstThread()); }
  void addWaiters(Finding &finding, std::span<const Waiter> waiters) const;
  void reportLane(unsigned warp, unsigned lane, const std::string &message, const char *help);

  GridChecker &grid_;
  Ordering &ordering_;
  std::vector<Barrier> barriers_; // By block, then by id.
  std::vector<Waiter> clusterWaiters_;
  std::vector<Warp> warps_;
};

} // namespace cuweft::check
