// Protects the host's view of memory that unfinished work may use, so that the host's accesses
// fault. A fault opens its page until the next task is queued: we see the first read and the first
// write of each page in between.
#pragma once

#include "check/memory/regions.h"

#include <functional>

namespace cuweft::check {

class Task;

class PageGuard {
public:
  struct Claim {
    std::shared_ptr<const Task> task;
    const void *stream;
    Range addresses;
    bool isWritten;
  };

  // Takes one of mprotect's values, for all pages that the range touches. Returns whether it
  // worked.
  static bool protect(Range addresses, int protection);

  // Returns false if older claims had to go for it.
  bool claim(Claim claim);
  bool isClaimed(uint64_t address) const;
  void withdraw(const std::function<bool(const Claim &)> &isOver);
  bool letThrough(uint64_t address, bool isWrite);

private:
  void protectAll();

  std::vector<Claim> claims_;
  bool hasOpenPages_ = false;
};

} // namespace cuweft::check
