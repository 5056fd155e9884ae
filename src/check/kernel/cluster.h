// Passes each event of a cluster to the checks that it concerns.
#pragma once

#include "check/kernel/async.h"
#include "check/kernel/barriers.h"
#include "check/kernel/peers.h"
#include "check/kernel/progress.h"

namespace cuweft::check {

class ClusterChecker final : public cpu::ClusterObserver {
public:
  explicit ClusterChecker(GridChecker &grid);
  ~ClusterChecker() override;

  const abi::Filter *filters() const override { return accesses_.filters(); }
  void start(uint64_t index) override;
  void finish(bool startsAnother) override;
  void observe(unsigned block, cpu::Events events) override;
  void barrierCompleted(unsigned block, unsigned id) override;
  void clusterBarrierCompleted() override;
  void blocked() override { barriers_.reportBlocked(); }
  bool pollsInVain() override { return progress_.pollsInVain(); }

private:
  void setRunning(bool isRunning);
  void observe(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void observeClusterBarrier(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void observeStrongAccess(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void observePlainAccess(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void observeAccess(const abi::Event &event, const SiteFacts &site, unsigned warp);

  GridChecker &grid_;
  Ordering ordering_;
  AccessChecker accesses_;
  BarrierChecker barriers_;
  AsyncChecker async_;
  PeerChecker peers_;
  ProgressWatch progress_;
  const bool hasPeers_ = grid_.blocksInCluster() > 1;
  bool isRunning_ = false;
};

} // namespace cuweft::check
