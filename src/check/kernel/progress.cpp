#include "check/kernel/progress.h"

#include "abi/async.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace cuweft::check {
namespace {

using namespace std::chrono_literals;

// Another thread of the host may yet write memory that it can reach.
constexpr auto kPatience = 2s, kPatienceWithHost = 20s;
constexpr size_t kMostAddresses = 4096;

} // namespace

void ProgressWatch::finish() {
  if (!std::exchange(isListed_, false)) return;
  values_.clear();
  pollers_.clear();
  Pollers &all = grid_.pollers;
  const std::scoped_lock lock(all.mutex);
  all.pollers.erase(this);
  all.lastWork = Time::clock::now();
}

void ProgressWatch::polled(const abi::Event &event, uint64_t firstThread, const Region *region) {
  // Most loops of this form end long before they first let others run.
  if (!isListed_) return;
  const SiteFacts &site = grid_.kernel().sites[event.site];
  const unsigned lane = lowestLane(event.lanes);
  const uint64_t address = event.firstWord(lane);
  if (region && !region->addresses.contains(Range{address, address + site.bytes})) region = nullptr;
  // Only this cluster can change its shared memory, and we would see it do so.
  uint64_t value = 0;
  if (region && region->data && region->origin != driver::MemoryOrigin::Mapped)
    std::memcpy(&value, region->data + (address - region->addresses.start),
                std::min<size_t>(site.bytes, sizeof value));
  if (values_.size() > kMostAddresses) values_.clear();
  const auto [known, isFirst] = values_.try_emplace(address, value);
  hasWorked_ |= isFirst || !site.onlyWaits || std::exchange(known->second, value) != value;
  pollers_.try_emplace(event.site, Poller{firstThread + lane, address, region});
}

void ProgressWatch::sawBarrier(const abi::Event &event) {
  if (const auto poller = pollers_.find(event.site - 1); poller != pollers_.end())
    poller->second.barrier = event.firstWord(lowestLane(event.lanes));
}

std::string ProgressWatch::describeBarrier(const Poller &poller) const {
  const abi::mbarrier::State state(poller.barrier.value_or(0));
  return fmt::format("the mbarrier {}, whose phase of parity {} lacks {} and {} bytes",
                     grid_.sharedLayout().describePlace(poller.address % abi::kSharedStride),
                     state.parity, counted(state.pendingArrivals, "arrival"), state.pendingBytes);
}

bool ProgressWatch::pollsInVain() {
  const Timeline &timeline = grid_.timeline;
  Pollers &all = grid_.pollers;
  const std::scoped_lock lock(all.mutex);
  if (!std::exchange(isListed_, true)) all.pollers.insert(this);
  lastPolled_ = Time::clock::now();
  const bool mayBeReleased = timeline.busyTasks > 0 || timeline.waitingThreads == 0;
  if (std::exchange(hasWorked_, false) || pollers_.empty() || mayBeReleased) {
    all.lastWork = lastPolled_;
    pollers_.clear();
    return false;
  }
  const bool waitsForHost = std::ranges::any_of(pollers_, [](const auto &entry) {
    return entry.second.region && entry.second.region->isHostVisible;
  });
  if (lastPolled_ - all.lastWork < (waitsForHost ? kPatienceWithHost : kPatience)) return false;
  // A cluster that has not been heard from may be computing.
  const auto isIdle = [&](const ProgressWatch *other) {
    return other->lastPolled_ > lastPolled_ - kPatience / 2;
  };
  if (int64_t(all.pollers.size()) < timeline.runningClusters ||
      !std::ranges::all_of(all.pollers, isIdle))
    return false;
  reportDeadlock();
  return true;
}

void ProgressWatch::reportDeadlock() const {
  grid_.hasFatalFinding = true;
  const auto &[site, poller] = *pollers_.begin();
  if (!grid_.isNew(Kind::Deadlock, grid_.kernel().sites[site].place)) return;
  Finding finding{Kind::Deadlock};
  const std::string what =
      poller.region ? "a change " + poller.region->describe({poller.address, poller.address + 1})
                    : "a change in memory";
  if (poller.barrier) {
    finding.message = "no thread is left to complete " + describeBarrier(poller);
    finding.help = "check the count of arrivals that it was initialised with, the bytes that "
                   "expect_tx announces against those that are copied, and the parity of the wait";
  } else if (!grid_.hasRoom() && grid_.capacity() < grid_.clusterCount()) {
    finding.message =
        fmt::format("every running block waits for {}, but an H100 holds at most {} of the grid's "
                    "{} blocks at once",
                    what, grid_.capacity() * grid_.blocksInCluster(), grid_.launch().grid.volume());
    finding.help = "blocks cannot wait for blocks that have not started: split the kernel in two, "
                   "or use a cooperative launch of a grid that fits";
  } else {
    finding.message =
        fmt::format("every running thread waits for {}, and none is left to make it", what);
    finding.help = "check that each path releases the locks that it takes, and that whoever sets "
                   "the flag does run";
  }
  for (const auto &[each, waiter] : pollers_)
    finding.locations.push_back(grid_.locate(grid_.kernel().sites[each],
                                             waiter.barrier && waiter.address != poller.address
                                                 ? describeBarrier(waiter) + ", is polled"
                                                 : "polled",
                                             waiter.thread));
  grid_.report(finding);
}

} // namespace cuweft::check
