// The program's allocations, living and freed, and what is known about their bytes.
#pragma once

#include "check/base/reporter.h"
#include "check/code/facts.h"
#include "check/memory/byte_set.h"
#include "check/memory/race_shadow.h"
#include "driver/tool.h"

#include <map>
#include <mutex>
#include <shared_mutex>

namespace cuweft::check {

// An allocation's shadow memory, which goes when that is freed.
class Shadow {
public:
  Shadow(uint64_t bytes, bool isWritten);

  bool isAllWritten() const { return isAllWritten_.load(std::memory_order_relaxed); }
  // Notices when nothing is left unwritten, which makes later checks cheap.
  void review();

  // For a launch that may write here, and the tag that marks its records.
  std::pair<RaceShadow *, uint64_t> raceShadowForLaunch();
  // An empty set of this size. Launches take turns with a few, as fresh pages are slow to get.
  ByteSet lendSet();
  void takeBack(ByteSet empty);

  const uint64_t bytes;
  ByteSet written; // Not kept up once all is written.

private:
  std::mutex mutex_;
  std::atomic<bool> isAllWritten_;
  uint64_t firstUnwritten_ = 0, launches_ = 0;
  std::optional<RaceShadow> raceShadow_;
  std::vector<ByteSet> spareSets_;
};

struct Region {
  static constexpr uint64_t kNever = ~uint64_t{0};

  explicit Region(const driver::AllocationFacts &facts);

  uint64_t bytes() const { return addresses.end - addresses.start; }
  // Whether the work with this ticket was asked for after the free.
  bool isFreedFor(uint64_t ticket) const {
    return freedAt.load(std::memory_order_relaxed) < ticket;
  }

  // "a managed allocation of 512 bytes"
  std::string describe() const;
  // "4 bytes past the end of ...", or "at offset 8 of ..."
  std::string describe(Range access) const;
  // Adds where it was allocated, and where it was freed if it has been.
  void addLocations(Finding &finding) const;

  // Null once it has been dropped.
  std::shared_ptr<Shadow> shadow() const;
  void dropShadow();
  // The host writes unseen. This marks what it may have written of these offsets, by whole pages.
  // With `isInFlux`, a running kernel may have made writes there of which we have yet to hear.
  void noticeHostWrites(Shadow &shadow, Range offsets, bool isInFlux = false) const;
  // Whether the host has a view of its own, whose pages can be protected or dropped.
  bool hasHostView() const {
    return isHostVisible && reinterpret_cast<uint64_t>(data) != addresses.start;
  }

  const driver::MemoryOrigin origin;
  const Range addresses;
  const std::byte *const data;
  const bool isManaged, isHostVisible;
  std::atomic<uint64_t> freedAt = kNever;
  std::atomic<bool> isRuntimesOwn = false, isFromDriver = false; // Whose call has allocated it.

  mutable std::mutex mutex; // For what follows.
  std::string name;         // Of a variable.
  HostStack allocatedBy, freedBy;
  const SiteFacts *allocatingSite = nullptr, *freeingSite = nullptr; // In the device's heap.

private:
  std::shared_ptr<Shadow> shadow_;
  const uint64_t swapInsAtStart_;
};

using RegionPtr = std::shared_ptr<Region>;

// Says where an access lies in relation to something, which is called `what`.
std::string describePosition(Range access, Range bounds, std::string_view what);

// Any thread may call.
class Regions {
public:
  // Numbers allocations' ends and tasks in the order in which the host asked for them.
  uint64_t nextTicket() { return ++tickets_; }

  RegionPtr add(const driver::AllocationFacts &facts, const SiteFacts *inKernel = nullptr);
  // Null if no living region starts there.
  RegionPtr free(uint64_t start, const SiteFacts *inKernel = nullptr);
  void nameVariablesOf(const cpu::Program &program);

  RegionPtr holding(uint64_t address) const;
  // The one that holds it, or else one that it has probably strayed from.
  RegionPtr nearest(uint64_t address) const;
  std::vector<RegionPtr> living() const;
  // The living ones with a view for the host that these bytes point into. That includes pointers in
  // the small allocations that they point into, such as a struct or a table of rows.
  std::vector<RegionPtr> hostViewsReachedFrom(std::span<const std::byte> bytes) const;

  void markWritten(Range addresses) const;

private:
  std::atomic<uint64_t> tickets_ = 0;
  std::atomic<bool> hasHostViews_ = false;
  mutable std::shared_mutex mutex_;
  std::map<uint64_t, RegionPtr> byStart_;
};

// Adds the message, locations and help for an access that the region does not allow, or that is in
// none. `access` says what it is, as in "a read of 4 bytes".
void explainStrayAccess(Finding &finding, const Region *region, uint64_t ticket, Range range,
                        std::string_view access);
Kind kindOfStrayAccess(const Region *region, uint64_t ticket, Range range);

// The same for a free of this pointer. The kind is always InvalidFree.
void explainBadFree(Finding &finding, const Region *region, uint64_t pointer,
                    std::string_view call);

} // namespace cuweft::check
