// Finds races between whole tasks, and between tasks and the host, from the bytes that each
// touched.
#pragma once

#include "check/host/clock.h"
#include "check/memory/regions.h"

#include <deque>

namespace cuweft::check {

class Task;

enum class AccessMode { Read, Write, Atomic };
inline constexpr size_t kAccessModes = 3;

inline AccessMode modeOf(const SiteFacts &site) {
  return site.synchronises() ? AccessMode::Atomic
         : site.writes()     ? AccessMode::Write
                             : AccessMode::Read;
}

// What one task did to one allocation in one way, as offsets.
struct Footprint {
  AccessMode mode;
  PackedBytes bytes;
  std::vector<std::pair<const SiteFacts *, Range>>
      sites;            // Of a kernel, with all that each reached.
  bool isEarly = false; // Of a dependent launch, before it has waited. Its other footprints follow.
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
  // It is kept if some task has yet to tell what it touched.
  void add(HostAccess access, bool isKept);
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
  void reportEarlyUse(const Trace &use, uint64_t offset) const;

  Reporter &reporter_;
  RegionPtr region_;
  std::deque<Trace> traces_;
  std::deque<HostAccess> hostAccesses_;
  std::shared_ptr<const Task> lastForgotten_; // For lack of room.
};

} // namespace cuweft::check
