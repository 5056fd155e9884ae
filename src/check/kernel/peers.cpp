#include "check/kernel/peers.h"

#include <fmt/core.h>

namespace cuweft::check {

void PeerChecker::start() {
  if (grid_.blocksInCluster() == 1) return;
  arrivals_.assign(size_t{1} << grid_.numbering().clusterShift, 0);
  waits_.assign(grid_.blocksInCluster(), 0);
  visits_.clear();
}

void PeerChecker::arrive(const abi::Event &event, unsigned warp) {
  if (waits_.empty()) return;
  for (const unsigned lane : Lanes{event.lanes}) ++arrivals_[warp * abi::kWarpSize + lane];
}

void PeerChecker::wait(const abi::Event &event, unsigned warp) {
  if (waits_.empty()) return;
  uint32_t &waits = waits_[grid_.blockOf(warp)];
  waits = std::max(waits, arrivals_[warp * abi::kWarpSize + lowestLane(event.lanes)]);
}

void PeerChecker::access(const abi::Event &event, const SiteFacts &site, unsigned warp) {
  const unsigned own = grid_.blockOf(warp);
  uint64_t last = own;
  for (const unsigned lane : Lanes{event.lanes}) {
    const uint64_t address = event.firstWord(lane), block = address / abi::kSharedStride;
    if (block == own || block >= waits_.size() || std::exchange(last, block) == block) continue;
    const unsigned thread = warp * abi::kWarpSize + lane;
    const Visit &visit = visits_[{event.site, warp, block}] = {
        {ordering_.firstThread() + thread, ordering_.now()}, address, arrivals_[thread]};
    if (!waits_[own] && !grid_.kernel().polls)
      report(Kind::Race, site, visit, "may not have started",
             "call cluster.sync() before the first access to another block's shared memory");
  }
}

void PeerChecker::finish() {
  for (const auto &[key, visit] : visits_) {
    const auto [site, warp, block] = key;
    const uint64_t channel = ordering_.channelBase(abi::MemorySpace::Shared) + visit.address;
    if (waits_[block] <= visit.arrivals && !ordering_.isKnownIn(block, visit.stamp, channel))
      report(Kind::UseAfterFree, grid_.kernel().sites[site], visit, "may have exited",
             "call cluster.sync() after the last access to another block's shared memory");
  }
}

void PeerChecker::report(Kind kind, const SiteFacts &site, const Visit &visit, const char *state,
                         const char *help) const {
  const uint64_t first = ordering_.firstThread();
  const Precedence precedence = grid_.precedenceOf(first);
  if (!grid_.isNew(kind, site.place, 0, precedence)) return;
  const uint64_t owner =
      first + (visit.address / abi::kSharedStride << grid_.numbering().blockShift);
  grid_.report(
      {kind,
       fmt::format("this {} is in {}, which {}, {}", site.noun(), grid_.describeBlock(owner), state,
                   grid_.sharedLayout().describePlace(visit.address % abi::kSharedStride)),
       {grid_.locate(site, site.noun(), visit.stamp.thread)},
       help},
      precedence);
}

} // namespace cuweft::check
