#include "check/kernel/grid.h"

#include "check/kernel/cluster.h"
#include "cpu/base/device_model.h"

#include <fmt/core.h>

#include <cstring>

namespace cuweft::check {
namespace {

using abi::EventKind;
using abi::MemorySpace;

ThreadNumbering numberingOf(const cpu::Launch &launch) {
  const unsigned blockShift =
      std::max<unsigned>(std::bit_width(launch.block.volume() - 1), ThreadNumbering::kWarpShift);
  return {blockShift,
          blockShift + unsigned(std::bit_width(launch.cluster.value_or(abi::Dim3{}).volume() - 1))};
}

// How many of the launch's clusters an H100 holds at once, if registers allow.
uint64_t capacityFor(const cpu::Launch &launch) {
  const cpu::Occupancy occupancy(launch.block.volume(), 1,
                                 launch.kernel->staticSharedBytes + launch.dynamicSharedBytes);
  return cpu::kH100Multiprocessors * std::max<uint64_t>(occupancy.blocks(), 1) /
         launch.cluster.value_or(abi::Dim3{}).volume();
}

abi::Dim3 coordinatesOf(uint64_t index, abi::Dim3 extent) {
  return {uint32_t(index % extent.x), uint32_t(index / extent.x % extent.y),
          uint32_t(index / extent.x / extent.y)};
}

std::string textOf(abi::Dim3 index) { return fmt::format("({},{},{})", index.x, index.y, index.z); }

struct FaultText {
  abi::Fault fault;
  Kind kind;
  const char *text;
  const char *help = "after this every CUDA call of the program fails";
};
constexpr FaultText kFaultTexts[] = {
    {abi::Fault::IllegalAddress, Kind::InvalidPointer, "used an address that it cannot reach"},
    {abi::Fault::MisalignedAddress, Kind::Misaligned, "used a misaligned address"},
    {abi::Fault::IllegalInstruction, Kind::ApiError, "ran an illegal instruction"},
    {abi::Fault::InvalidAddressSpace, Kind::InvalidPointer, "used an address of the wrong space"},
    {abi::Fault::InvalidProgramCounter, Kind::InvalidPointer,
     "called through a pointer to no device function", kHelpForHostFunctions},
    {abi::Fault::StackOverflow, Kind::OutOfBounds, "overflowed its stack",
     "a thread's stack has 1024 bytes unless cudaDeviceSetLimit(cudaLimitStackSize, ...) gives it "
     "more: check that the recursion ends, and then raise that"},
    {abi::Fault::Trap, Kind::ApiError, "ended with a trap"},
    {abi::Fault::Assert, Kind::ApiError, "failed an assertion"},
    {abi::Fault::Deadlock, Kind::Deadlock, "cannot go on"},
    {abi::Fault::Timeout, Kind::ApiError, "ran out of time"},
};

} // namespace

GridChecker::GridChecker(Task &task, KernelAnalyses &analyses, Pollers &pollers)
    : timeline(task.timeline), regions(timeline.regions), pollers(pollers), analyses_(analyses),
      task_(task), launch_(*task.facts.launch), numbering_(numberingOf(launch_)),
      capacity_(capacityFor(launch_)) {}

abi::EventSet GridChecker::wantedEvents() const {
  using enum EventKind;
  return abi::setOf(Load, Store, StoredValue, Filtered, Atomic, Fence, Barrier, ClusterArrival,
                    ClusterWait, BarrierState, PhaseEnd, DependencyWait, Call, WarpArrival,
                    WarpDeparture, Malloc, Free, LocalVariable, UnsetValue, AsyncIssue,
                    AsyncSourceRead, AsyncCompletion, ProxyFence);
}

void GridChecker::start(std::span<const abi::Site> sites) {
  kernel_ = &analyses_.of(*launch_.kernel, sites);
  sharedLayout_.emplace(*kernel_, launch_);
  for (const SiteFacts &site : kernel_->sites) {
    const bool mayBeGlobal = site.isAccess() && site.space <= MemorySpace::Constant &&
                             (site.origin.kind != Origin::Kind::Variable ||
                              kernel_->variables[site.origin.index].space <= MemorySpace::Constant);
    const Region *origin =
        origins_.emplace_back(mayBeGlobal ? resolve(site.origin) : nullptr).get();
    if (!mayBeGlobal) continue;
    Reach &reach = reaches_[origin];
    reach.writes |= site.writes();
    reach.isAtomic &= site.synchronises() && !site.isNarrow && !site.isAsync;
  }
  task_.startGrid(*kernel_);
}

bool GridChecker::mayRaceIn(const Region *region) {
  const Reach own = reaches_[region], anywhere = reaches_[nullptr];
  return (own.writes || anywhere.writes) && !(own.isAtomic && anywhere.isAtomic);
}

RegionPtr GridChecker::resolve(Origin origin) const {
  uint64_t pointer = 0;
  if (origin.kind == Origin::Kind::Variable)
    pointer = launch_.kernel->program->symbolAddresses()[origin.index];
  else if (origin.kind == Origin::Kind::Parameter)
    std::memcpy(&pointer, &launch_.parameters[origin.index], sizeof pointer);
  RegionPtr region = pointer ? regions.holding(pointer) : nullptr;
  // One array may lie in several of these.
  const bool isPiece =
      region && (region->origin == driver::MemoryOrigin::Mapped ||
                 region->origin == driver::MemoryOrigin::Registered || region->allocatingSite);
  return isPiece ? nullptr : region;
}

std::unique_ptr<cpu::ClusterObserver> GridChecker::observeCluster() {
  return std::make_unique<ClusterChecker>(*this);
}

RegionUse &GridChecker::use(const RegionPtr &region, const SiteFacts &site) {
  const std::scoped_lock lock(mutex_);
  RegionUse &use = uses_[region.get()];
  if (!use.region) {
    use.region = region;
    use.shadow = region->shadow();
    if (use.shadow && mayRaceIn(region.get()))
      std::tie(use.raceShadow, use.tag) = use.shadow->raceShadowForLaunch();
  }
  if (!use.shadow) return use;
  const auto prepare = [&](RegionUse::Touched &touched) {
    if (touched.hulls.empty()) touched.bytes = use.shadow->lendSet();
    touched.hulls[&site];
  };
  prepare(use.touched[size_t(modeOf(site))]);
  if (mayStartEarly()) prepare(use.touchedEarly[size_t(modeOf(site))]);
  if (site.writes()) use.isWritten = true;
  if (site.isNonCoherent) use.isCached = true;
  return use;
}

void GridChecker::addTouched(RegionUse &use, const SiteFacts &site, Range offsets, Range early) {
  const std::scoped_lock lock(mutex_);
  use.touched[size_t(modeOf(site))].hulls[&site].cover(offsets);
  if (mayStartEarly()) use.touchedEarly[size_t(modeOf(site))].hulls[&site].cover(early);
}

void GridChecker::reportTouched(RegionUse &use, bool isEarly) {
  for (size_t mode = 0; mode < kAccessModes; ++mode) {
    auto &[bytes, hulls] = (isEarly ? use.touchedEarly : use.touched)[mode];
    if (hulls.empty()) continue;
    Range hull;
    for (const auto &[site, range] : hulls) hull.cover(range);
    if (!hull.isEmpty())
      task_.touched(use.region,
                    {AccessMode(mode), bytes.drain(hull), {hulls.begin(), hulls.end()}, isEarly});
    use.shadow->takeBack(std::move(bytes));
  }
}

void GridChecker::finish(abi::Fault fault) {
  for (auto &[region, use] : uses_) {
    if (use.shadow) use.shadow->review();
    if (region->allocatingSite) continue;
    for (const bool isEarly : {true, false}) reportTouched(use, isEarly);
  }
  if (fault == abi::Fault::None) return;
  timeline.hasFault = true;
  const auto *known = std::ranges::find(kFaultTexts, fault, &FaultText::fault);
  if (!hasFatalFinding && task_.isSelected && known != std::end(kFaultTexts))
    report({known->kind,
            fmt::format("{} {}", kernel_->name, known->text),
            {task_.queuedBy.at("launched here")},
            known->help});
}

void GridChecker::report(Finding finding, Precedence precedence) const {
  finding.launch = task_.queuedBy.at("launched here");
  finding.kernel = kernel_->name;
  timeline.reporter.report(std::move(finding), precedence);
}

std::string GridChecker::describeBlock(uint64_t thread) const {
  const abi::Dim3 size = launch_.cluster.value_or(abi::Dim3{}), grid = launch_.grid;
  const uint64_t number = numbering_.clusterOf(thread);
  const abi::Dim3 cluster =
      coordinatesOf(number, {grid.x / size.x, grid.y / size.y, grid.z / size.z});
  const abi::Dim3 inner =
      coordinatesOf(numbering_.blockOf(thread - (number << numbering_.clusterShift)), size);
  return "block " + textOf({cluster.x * size.x + inner.x, cluster.y * size.y + inner.y,
                            cluster.z * size.z + inner.z});
}

std::string GridChecker::describeThread(uint64_t thread) const {
  const uint64_t rank = thread % (uint64_t{1} << numbering_.blockShift);
  return fmt::format("thread {} of {}", textOf(coordinatesOf(rank, launch_.block)),
                     describeBlock(thread));
}

Location GridChecker::locate(const SiteFacts &site, std::string_view deed, uint64_t thread) const {
  Location location = site.location;
  location.label = fmt::format("{} by {} in {}", deed, describeThread(thread), kernel_->name);
  return location;
}

} // namespace cuweft::check
