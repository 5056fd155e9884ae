// Checks the loads, stores and atomics of one cluster at a time: that each is aligned, within what
// its address came from, reads what has been written, and does not race.
#pragma once

#include "check/kernel/grid.h"
#include "check/kernel/races.h"
#include "check/kernel/safe_reads.h"
#include "check/memory/byte_set_filler.h"

namespace cuweft::check {

class AccessChecker {
public:
  AccessChecker(GridChecker &grid, Ordering &ordering);
  AccessChecker(const AccessChecker &) = delete;
  ~AccessChecker();

  void start();
  // By site. An event that they cover needs no check.
  const SafeReads *safeReads() const { return safeReads_.data(); }
  // `warp` is the event's within the cluster.
  void check(const abi::Event &event, const SiteFacts &site, unsigned warp);
  void beginLocalVariable(const abi::Event &event, unsigned warp);
  void call(const abi::Event &event, unsigned warp);
  void awaitDependencies() { isEarly_ = false; }
  void syncBlock(unsigned block);
  void allocate(const abi::Event &event);
  void free(const abi::Event &event, unsigned warp);

  // The allocation that the site's last access to global memory lay in.
  const Region *lastRegionOf(uint32_t site) const {
    return recent_[site].use ? recent_[site].use->region.get() : nullptr;
  }
  // Added to an address in that space, gives its channel.
  uint64_t channelBase(abi::MemorySpace space) const;

  void reportRace(const Race &race, const Region *region);
  std::string describeInShared(uint64_t offset) const;

private:
  struct Access {
    const abi::Event &event;
    const SiteFacts &site;
    unsigned warp;
    const AccessPattern &pattern;

    // The same access, of fewer lanes.
    Access with(const AccessPattern &narrowed) const { return {event, site, warp, narrowed}; }
  };
  struct Recent {
    RegionUse *use = nullptr;
    Range addresses, touched, touchedEarly;
    ByteSetFiller touchedBytes;
  };
  struct SharedMemory {
    RaceShadow raceShadow;
    ByteSet written;
    std::vector<char> isWritten; // All of it, for each of sharedArrays_, as of the last barrier.
  };
  struct LocalVariable {
    uint32_t index;
    Range addresses;

    bool is(uint32_t variable, Range range) const {
      return index == variable && addresses.start == range.start;
    }
  };

  uint64_t threadOf(unsigned warp, unsigned lane) const {
    return ordering_.firstThread() + warp * abi::kWarpSize + lane;
  }
  Precedence precedence() const { return grid_.precedenceOf(ordering_.firstThread()); }
  static LaneMask lanesWithin(const AccessPattern &pattern, Range bounds);
  // Whether only bytes that it does not use lie beyond the bounds. It is then checked no further.
  static bool overhangsHarmlessly(const Access &access, unsigned lane, Range bounds);

  void allowReads(const Access &access, Range addresses);
  void checkGlobal(const Access &access);
  void checkGlobalByLanes(const Access &access);
  bool findRegion(const Access &access, unsigned lane);
  void checkRegionIsWritten(const Access &access, const Recent &recent);
  void addEarlyAccess(const Access &access, Recent &recent);
  void flush(uint32_t site);
  void checkInRegion(const Access &access);
  void checkShared(const Access &access);
  void checkSharedByLanes(const Access &access);
  Range sharedBounds(uint64_t block, size_t array) const;
  void checkInBlock(const Access &access, unsigned block, size_t array);
  void checkSharedIsWritten(const Access &access, unsigned block, size_t array);
  void checkLocal(const Access &access);
  void checkLocal(const Access &access, const Provenance &pointer);
  const Provenance &followArguments(const SiteFacts &site, unsigned warp, unsigned lane) const;
  void checkInLocalVariable(const Access &access, const LocalVariable &variable);

  // The lane that uses something unwritten, given anyWritten(lane, range of addresses).
  template <class AnyWritten>
  static std::optional<unsigned> findUnwritten(const Access &access, uint64_t start,
                                               const AnyWritten &anyWritten);
  static std::optional<unsigned> findUnwritten(const Access &access, const ByteSet &written,
                                               uint64_t origin, uint64_t start);
  void checkRaces(const Access &access, RaceShadow &raceShadow, uint64_t tag, uint64_t start,
                  const Region *region);

  // Nothing if it has been found before. Otherwise it has the location.
  std::optional<Finding> begin(Kind kind, const Access &access, unsigned lane);
  void reportMisaligned(const Access &access);
  void reportOverrun(const Access &access, unsigned lane, Range bounds, std::string_view what,
                     const char *help);
  void reportUnwritten(const Access &access, unsigned lane, std::string_view where,
                       const Region *region = nullptr);
  static std::string describeLocal(const Provenance &pointer, Range bounds);
  std::string describeShared(size_t array) const;
  size_t nearestSharedArray(uint64_t offset) const;

  GridChecker &grid_;
  const KernelFacts &kernel_;
  Ordering &ordering_;
  RaceDetector races_;
  std::vector<cpu::PatternCache<AccessPattern>> patterns_; // By site.
  std::vector<Recent> recent_;                             // By site.
  std::vector<SafeReads> safeReads_;                       // By site.
  std::vector<uint32_t> safeInBlock_; // The sites whose safe reads end with the block.
  Ranges sharedArrays_;               // The last is the dynamic one.
  std::vector<size_t> arrayOfSite_;   // The one that it must stay in, or else its last.
  std::vector<SharedMemory> shared_;  // By block.
  std::vector<LocalVariable> localVariables_;
  std::vector<std::vector<LaneMask>> localWriters_; // By warp and address: the lanes that wrote it.
  // By warp and function: the call by which each lane has last entered it.
  std::map<std::pair<unsigned, uint32_t>, std::array<const SiteFacts *, abi::kWarpSize>> calls_;
  bool isEarly_ = false; // The kernel before may still be running.
};

} // namespace cuweft::check
