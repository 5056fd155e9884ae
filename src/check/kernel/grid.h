// The checker's view of one launch.
#pragma once

#include "check/host/timeline.h"
#include "check/kernel/ordering.h"
#include "check/kernel/shared_layout.h"

namespace cuweft::check {

// What one launch does to one allocation.
struct RegionUse {
  RegionPtr region;
  std::shared_ptr<Shadow> shadow;   // Null if the memory has gone.
  RaceShadow *raceShadow = nullptr; // Null if the launch cannot race with itself here.
  uint64_t tag = 0;
  std::atomic<bool> isWritten = false, isCached = false; // By this launch, so far.
  struct Touched {
    ByteSet bytes;
    std::map<const SiteFacts *, Range> hulls; // Empty until the first access.
  };
  std::array<Touched, kAccessModes> touched;
  std::array<Touched, kAccessModes> touchedEarly; // Before waiting for the kernel before.
};

inline constexpr char kHelpForHostFunctions[] =
    "a kernel cannot use the host's pointers to functions, nor the virtual functions of an object "
    "that the host has constructed: construct it in a kernel";

struct Pollers;

class GridChecker final : public cpu::GridObserver {
public:
  GridChecker(Task &task, KernelAnalyses &analyses, Pollers &pollers);

  abi::EventSet wantedEvents() const override;
  void start(std::span<const abi::Site> sites) override;
  void finish(abi::Fault fault) override;
  std::unique_ptr<cpu::ClusterObserver> observeCluster() override;
  bool hasRoom() const override { return residentClusters < capacity_; }

  const cpu::Launch &launch() const { return launch_; }
  const KernelFacts &kernel() const { return *kernel_; }
  const SharedLayout &sharedLayout() const { return *sharedLayout_; }
  uint64_t ticket() const { return task_.ticket; }
  bool mayStartEarly() const { return task_.overlapped != 0; }
  bool isUnrivalled() const { return task_.isUnrivalled(); }
  ThreadNumbering numbering() const { return numbering_; }
  unsigned blocksInCluster() const { return launch_.cluster.value_or(abi::Dim3{}).volume(); }
  uint64_t clusterCount() const { return launch_.grid.volume() / blocksInCluster(); }
  // That of a warp that is numbered within its cluster.
  unsigned blockOf(unsigned warp) const { return numbering_.blockOf(warp * abi::kWarpSize); }
  Precedence precedenceOf(uint64_t thread) const {
    return {ticket(), numbering_.clusterOf(thread)};
  }
  uint64_t capacity() const { return capacity_; }

  // The allocation that the site's addresses come from, if that is known.
  const RegionPtr &originOf(uint32_t site) const { return origins_[site]; }
  // The result lasts as long as the launch. The site must tell what it has touched before that
  // ends.
  RegionUse &use(const RegionPtr &region, const SiteFacts &site);
  void addTouched(RegionUse &use, const SiteFacts &site, Range offsets, Range early);

  // "thread (1,0,0) of block (2,0,0)"
  std::string describeThread(uint64_t thread) const;
  std::string describeBlock(uint64_t thread) const;
  // The site's place in the source, labelled with who did what.
  Location locate(const SiteFacts &site, std::string_view deed, uint64_t thread) const;

  // As the reporter's, but for a launch that may not be selected, and which the finding then names.
  bool isNew(Kind kind, uint64_t place, uint64_t otherPlace = 0, Precedence precedence = {}) const {
    return task_.isSelected && timeline.reporter.isNew(kind, place, otherPlace, precedence);
  }
  void report(Finding finding, Precedence precedence = {}) const;

  Timeline &timeline;
  Regions &regions;
  Pollers &pollers;
  Channels channels;
  std::atomic<uint64_t> residentClusters = 0;
  // Something has been found that would account for a fault.
  std::atomic<bool> hasFatalFinding = false;

private:
  // What the sites do that may reach some memory.
  struct Reach {
    bool writes = false, isAtomic = true;
  };

  bool mayRaceIn(const Region *region);
  void reportTouched(RegionUse &use, bool isEarly);
  RegionPtr resolve(Origin origin) const;

  KernelAnalyses &analyses_;
  Task &task_;
  const cpu::Launch &launch_;
  const ThreadNumbering numbering_;
  const uint64_t capacity_; // In clusters.
  const KernelFacts *kernel_ = nullptr;
  std::optional<SharedLayout> sharedLayout_;
  std::vector<RegionPtr> origins_;
  std::map<const Region *, Reach> reaches_; // Null for the sites of unknown origin.
  std::mutex mutex_;
  std::map<const Region *, RegionUse> uses_;
};

} // namespace cuweft::check
