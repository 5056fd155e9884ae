// Tells a cluster that polls memory for ever from one that will be released.
//
// No proof is possible, so this goes by time: it is a deadlock when, for seconds, every running
// cluster of every grid has only read the same values again, while the host waits for them.
#pragma once

#include "check/kernel/grid.h"

#include <chrono>
#include <set>

namespace cuweft::check {

class ProgressWatch;

// The clusters of all grids that have been seen to poll.
struct Pollers {
  std::mutex mutex;
  std::chrono::steady_clock::time_point lastWork;
  std::set<const ProgressWatch *> pollers;
};

class ProgressWatch {
public:
  explicit ProgressWatch(GridChecker &grid) : grid_(grid) {}
  ProgressWatch(const ProgressWatch &) = delete;
  ~ProgressWatch() { finish(); }

  void start() { hasWorked_ = true; }
  void finish();
  void worked() { hasWorked_ = true; }
  // The region is that of an access to global memory, if it has one.
  void polled(const abi::Event &event, uint64_t firstThread, const Region *region);
  // The state of the mbarrier that has just been polled.
  void sawBarrier(const abi::Event &event);
  // Reports the deadlock if it returns true.
  bool pollsInVain();

private:
  using Time = std::chrono::steady_clock::time_point;
  struct Poller {
    uint64_t thread, address;
    const Region *region;
    std::optional<uint64_t> barrier;
  };

  std::string describeBarrier(const Poller &poller) const;
  void reportDeadlock() const;

  GridChecker &grid_;
  bool hasWorked_ = false, isListed_ = false;
  Time lastPolled_;
  std::unordered_map<uint64_t, uint64_t> values_; // By address.
  std::map<uint32_t, Poller> pollers_;            // By site, since it last worked.
};

} // namespace cuweft::check
