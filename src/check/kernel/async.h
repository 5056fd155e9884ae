// Checks the asynchronous copies and wgmma instructions of one cluster at a time.
//
// An operation's accesses are checked twice as its issuer's own: when it is issued, against all
// that came before, and when it completes, so that only what follows the wait follows them. Any
// access that meets it in between races with it, even the issuer's.
#pragma once

#include "check/kernel/accesses.h"

namespace cuweft::check {

class AsyncChecker {
public:
  AsyncChecker(GridChecker &grid, Ordering &ordering, AccessChecker &accesses)
      : grid_(grid), ordering_(ordering), accesses_(accesses) {}

  void start() { pending_.clear(); }
  bool isIdle() const { return pending_.empty(); }

  // `warp` is the event's within the cluster.
  void issue(const abi::Event &event, unsigned warp);
  // For every access to shared or global memory, unless it is idle.
  void access(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void complete(const abi::Event &event, bool onlyReads);

private:
  struct Piece {
    Range addresses;
    const SiteFacts *site;
    unsigned lane;
  };
  // What an operation reads, or what it writes.
  struct Side {
    abi::MemorySpace space{};
    Range hull;
    std::vector<Piece> pieces;
    std::vector<uint64_t> events; // A copy of those that announced it.
  };
  struct Operation {
    uint64_t number;
    unsigned warp;
    LaneMask lanes; // Those that are still pending.
    Side reads, writes;
  };

  static void add(Side &side, const abi::Event &event, const SiteFacts &site);
  void compare(const Operation &operation, const Side &side, const abi::Event &event,
               unsigned warp);
  void repeat(Side &side, unsigned warp, LaneMask lanes);

  GridChecker &grid_;
  Ordering &ordering_;
  AccessChecker &accesses_;
  std::vector<Operation> pending_; // In the order of their issue.
};

} // namespace cuweft::check
