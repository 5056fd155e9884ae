// Finds races between whole tasks, and between tasks and the host, from the bytes that each
// touched.
#pragma once

#include "check/memory/regions.h"

namespace cuweft::check {

class Task;

enum class AccessMode { Read, Write, Atomic };
inline constexpr size_t kAccessModes = 3;

inline AccessMode modeOf(const SiteFacts &site) {
  return site.synchronises() ? AccessMode::Atomic
         : site.writes()     ? AccessMode::Write
                             : AccessMode::Read;
}

// For each chain of tasks, how many of them lie in the past.
class Clock {
public:
  uint64_t operator[](size_t chain) const { return chain < counts_.size() ? counts_[chain] : 0; }
  void raise(size_t chain, uint64_t count);
  void join(const Clock &other);

private:
  std::vector<uint64_t> counts_;
};

// What one task did to one allocation in one way, as offsets.
struct Footprint {
  AccessMode mode;
  Ranges ranges;
  std::vector<std::pair<const SiteFacts *, Range>>
      sites; // Of a kernel, with all that each reached.
};

struct HostAccess {
  uint64_t offset;
  bool isWrite;
  uint64_t ticket;
  Clock known;
  HostStack stack;
  std::shared_ptr<const Task> callback; // The task whose host function made it, if any.
};

// That of one allocation. It needs the timeline's lock.
class History {
public:
  History(Reporter &reporter, RegionPtr region) : reporter_(reporter), region_(std::move(region)) {}

  void add(std::shared_ptr<const Task> task, Footprint footprint);
  void add(HostAccess access);
  // Drops what nothing can race with any more, given that all work to come has a ticket and a clock
  // from these on. Returns whether nothing is left.
  bool forget(uint64_t ticket, const Clock &clock);

private:
  struct Trace {
    std::shared_ptr<const Task> task;
    Footprint footprint;

    Location locate(uint64_t offset) const;
    uint64_t placeOf(uint64_t offset) const;
    const SiteFacts *siteAt(uint64_t offset) const;
  };

  void compare(const Trace &earlier, const Trace &later) const;
  void compare(const Trace &trace, const HostAccess &access) const;

  Reporter &reporter_;
  RegionPtr region_;
  std::vector<Trace> traces_;
  std::vector<HostAccess> hostAccesses_;
};

} // namespace cuweft::check
