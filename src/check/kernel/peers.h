// A block's shared memory exists only while the block runs. This checks that the other blocks of
// its cluster can know that it does, whenever they reach into it.
#pragma once

#include "check/kernel/grid.h"

namespace cuweft::check {

class PeerChecker {
public:
  PeerChecker(GridChecker &grid, Ordering &ordering) : grid_(grid), ordering_(ordering) {}

  void start();
  // `warp` is the event's within the cluster.
  void arrive(const abi::Event &event, unsigned warp);
  void wait(const abi::Event &event, unsigned warp);
  void access(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void finish();

private:
  struct Visit {
    Stamp stamp;
    uint64_t address;
    uint32_t arrivals; // Its thread's, at the cluster's barrier, before it.
  };

  void report(Kind kind, const SiteFacts &site, const Visit &visit, const char *state,
              const char *help) const;

  GridChecker &grid_;
  Ordering &ordering_;
  std::vector<uint32_t> arrivals_; // By thread.
  std::vector<uint32_t> waits_;    // By block: the most of any thread.
  // The last, by site, warp and the block that is reached.
  std::map<std::tuple<uint32_t, unsigned, unsigned>, Visit> visits_;
};

} // namespace cuweft::check
