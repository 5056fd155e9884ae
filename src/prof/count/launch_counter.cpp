#include "prof/count/launch_counter.h"

#include "prof/count/requests.h"
#include "prof/count/warp_clock.h"
#include "prof/data/journal.h"
#include "prof/model/contention.h"
#include "prof/model/pager.h"
#include "prof/model/prediction.h"

#include <mutex>

namespace cuweft::prof {
namespace {

using abi::EventKind;
using abi::MemorySpace;
using Action = AccessProfile::Action;

// The first warps of about this many blocks are timed.
constexpr uint64_t kTimedClusters = 16;

// By Level.
constexpr unsigned kLatencies[] = {h100::kL1Latency, h100::kL2Latency, h100::kDramLatency};

// The requests that one site makes of one space.
struct Requests {
  explicit Requests(AccessProfile::Kind kind) { profile.kind = kind; }

  [[gnu::always_inline]] void add(const abi::Event &event, const Pattern &pattern, unsigned cost) {
    ++profile.requests;
    profile.cost += cost;
    profile.idealCost += pattern.idealCost();
    if (cost > profile.exampleCost) [[unlikely]]
      takeAsExample(event, cost);
  }

  [[gnu::noinline]] void takeAsExample(const abi::Event &event, unsigned cost) {
    profile.exampleCost = cost;
    profile.example.lanes = event.lanes;
    for (const unsigned lane : Lanes{event.lanes})
      profile.example.addresses[lane] = event.firstWord(lane);
  }

  cpu::PatternCache<Pattern> patterns;
  AccessProfile profile;
  Traffic traffic;
  uint64_t pageFaults = 0;
};

struct SiteCounts {
  void add(abi::LaneMask lanes) {
    ++warps;
    threads += lanes == abi::kAllLanes ? abi::kWarpSize : std::popcount(lanes);
  }

  EventKind kind;
  bool isBulk; // Its accesses are those of a bulk copy or a wgmma, and no requests of a warp.
  uint64_t localLines = 0, bulkBytes = 0;
  Traffic bulkTraffic;
  uint64_t warps = 0, threads = 0, divergences = 0;
  std::unique_ptr<Requests> global, shared;
};

// What the workers have found, as each of them ends.
struct Totals {
  struct Line {
    Counters counters;
    Demand demand;
  };

  std::mutex mutex;
  KernelProfile profile;
  std::vector<Line> lines;
  Contention contention;
  uint64_t timedWarps = 0, timedCycles = 0;
  bool ranAsThreads = false;
};

uint64_t clustersInPeriodOf(const cpu::Launch &launch) {
  const uint64_t resident = h100::kMultiprocessors * cpu::Occupancy(launch.block.volume()).blocks(),
                 blocks = std::max(resident, launch.grid.volume() / Contention::kMostPeriods);
  return divideRoundingUp(blocks, launch.cluster.value_or(abi::Dim3()).volume());
}

// Local memory is interleaved, so lanes share a line only where they use the same element.
unsigned linesOfLocal(const abi::Event &event) {
  if (event.groups == 1 && !event.offsets) return 1;
  uint64_t words = 0;
  for (const unsigned lane : Lanes{event.lanes})
    words |= uint64_t{1} << event.firstWord(lane) / h100::kBankBytes % 64;
  return std::popcount(words);
}

class ClusterCounter final : public cpu::ClusterObserver {
public:
  ClusterCounter(const cpu::Launch &launch, const KernelTable &table, unsigned number, Pager &pager,
                 Totals &totals)
      : table_(table), totals_(totals), pages_(pager), caches_(number),
        blockThreads_(launch.block.volume()),
        // An odd stride does not keep to one edge of the grid.
        timingStride_(launch.grid.volume() / launch.cluster.value_or(abi::Dim3()).volume() /
                          kTimedClusters |
                      1),
        clustersInPeriod_(clustersInPeriodOf(launch)) {
    sites_.reserve(table.sites.size());
    for (const KernelTable::Site &site : table.sites) {
      const bool isBulk =
          site.facts.isAsync && (table.steps[site.step].role == Step::Role::BulkCopy ||
                                 table.steps[site.step].role == Step::Role::AsyncProduct);
      sites_.push_back({site.facts.kind, isBulk});
    }
  }

  ~ClusterCounter() override {
    const std::lock_guard lock(totals_.mutex);
    for (size_t site = 0; site < sites_.size(); ++site)
      addToTotals(table_.sites[site], sites_[site]);
    totals_.contention += contention_;
    totals_.timedWarps += timedWarps_;
    totals_.timedCycles += timedCycles_;
    totals_.ranAsThreads |= ranAsThreads_;
  }

  void start(uint64_t index) override {
    caches_.startBlock(index);
    period_ = index / clustersInPeriod_;
    if (index % timingStride_ == timingStride_ / 2) clock_.emplace(table_);
  }

  void finish(bool /*startsAnother*/) override {
    if (!clock_) return;
    ++timedWarps_;
    timedCycles_ += clock_->finish();
    clock_.reset();
  }

  void observe(unsigned block, cpu::Events events) override {
    if (!std::exchange(hasStarted_, true))
      ranAsThreads_ = std::has_single_bit((*events).lanes) && blockThreads_ > 1;
    const int timedWarp = clock_ && block == 0 ? 0 : -1;
    abi::LaneMask *const active = activeLanes_[block];
    SiteCounts *const sites = sites_.data();
    for (const abi::Event &event : events) {
      SiteCounts &counts = sites[event.site];
      if (counts.kind == EventKind::Reached) {
        counts.add(active[event.warp] = event.lanes);
        if (event.warp == timedWarp) [[unlikely]]
          clock_->enter(table_.sites[event.site]);
      } else if (counts.kind == EventKind::Guard) {
        counts.add(event.lanes);
        counts.divergences += event.lanes != active[event.warp];
      } else if (const unsigned latency = access(event, counts); event.warp == timedWarp)
          [[unlikely]] {
        clock_->waitForMemory(table_.sites[event.site], latency);
      }
    }
  }

private:
  // Returns its latency.
  [[gnu::always_inline]] unsigned access(const abi::Event &event, SiteCounts &counts) {
    if (counts.isBulk) [[unlikely]]
      return moveInBulk(event, counts);
    if (event.space == MemorySpace::Shared) return reachShared(event, counts);
    if (event.space == MemorySpace::Local) {
      ++counts.warps;
      counts.localLines += linesOfLocal(event);
      return h100::kL1Latency;
    }
    if (event.space != MemorySpace::Global) return 0;
    return counts.kind == EventKind::Load    ? reachGlobal<Action::Load>(event, counts)
           : counts.kind == EventKind::Store ? reachGlobal<Action::Store>(event, counts)
                                             : reachGlobal<Action::Atomic>(event, counts);
  }

  [[gnu::noinline]] unsigned moveInBulk(const abi::Event &event, SiteCounts &counts) {
    const uint64_t address = event.firstWord(lowestLane(event.lanes));
    counts.bulkBytes += uint64_t{table_.sites[event.site].facts.bytes} * std::popcount(event.lanes);
    if (event.space != MemorySpace::Global || address % h100::kSectorBytes) return 0;
    const uint64_t line = address / h100::kLineBytes;
    const SectorSet sector = 1U << address % h100::kLineBytes / h100::kSectorBytes;
    Traffic &traffic = counts.bulkTraffic;
    pages_.touch(address, counts.kind != EventKind::Load);
    if (counts.kind == EventKind::Load)
      return kLatencies[unsigned(caches_.readInBulk(line, sector, traffic))];
    caches_.write(line, sector, traffic);
    traffic[Flow::L2WriteLines] -= sector != 1;
    traffic[Flow::StoredBytes] += h100::kSectorBytes;
    return 0;
  }

  [[gnu::noinline]] std::unique_ptr<Requests> newRequests(const abi::Event &event) const {
    const abi::Site &site = table_.sites[event.site].facts;
    const Action action = site.kind == EventKind::Load    ? Action::Load
                          : site.kind == EventKind::Store ? Action::Store
                                                          : Action::Atomic;
    return std::make_unique<Requests>(
        AccessProfile::Kind{action, event.space == MemorySpace::Shared, site.bytes});
  }

  [[gnu::always_inline]] unsigned reachShared(const abi::Event &event, SiteCounts &counts) {
    if (!counts.shared) [[unlikely]]
      counts.shared = newRequests(event);
    Requests &requests = *counts.shared;
    const Pattern &pattern =
        requests.patterns.find(event, Pattern::kSharedPhaseMask, requests.profile.kind).pattern;
    requests.add(event, pattern, pattern.wavefronts());
    return h100::kSharedLatency + 2 * pattern.wavefronts();
  }

  template <Action action> unsigned reachGlobal(const abi::Event &event, SiteCounts &counts) {
    if (!counts.global) [[unlikely]]
      counts.global = newRequests(event);
    Requests &requests = *counts.global;
    const auto [pattern, base] = requests.patterns.find(event, 0, requests.profile.kind);
    Traffic &traffic = requests.traffic;
    Pattern::Lines space;
    const auto lines = pattern.linesAt(base, space);
    traffic[Flow::L1Lines] += lines.size();
    unsigned cost = 0;
    Level furthest = Level::L1;
    for (const auto [line, sectors] : lines) {
      cost += Caches::countOf(sectors);
      const Level level = action == Action::Load    ? caches_.read(line, sectors, traffic)
                          : action == Action::Store ? caches_.write(line, sectors, traffic)
                                                    : caches_.update(line, sectors, traffic);
      if (level == Level::L1) continue;
      furthest = std::max(furthest, level);
      requests.pageFaults += pages_.touch(line * h100::kLineBytes, action != Action::Load);
    }
    if (action == Action::Store) traffic[Flow::StoredBytes] += pattern.distinctBytes();
    requests.add(event, pattern,
                 action == Action::Atomic ? contend(event, pattern, base, traffic) : cost);
    return kLatencies[unsigned(furthest)];
  }

  unsigned contend(const abi::Event &event, const Pattern &pattern, uint64_t base,
                   Traffic &traffic) {
    const KernelTable::Site &site = table_.sites[event.site];
    const bool isCombinable = table_.steps[site.step].isCombinable,
               isCombined = isCombinable && pattern.distinctBytes() == site.facts.bytes;
    unsigned total = 0;
    pattern.forEachContendedSector(base, [&](uint64_t sector, unsigned turns) {
      contention_.add(period_, sector, isCombined ? 1 : turns, !isCombinable);
      traffic[Flow::AtomicSectors] += isCombined ? 1 : turns;
      total += turns;
    });
    return total;
  }

  void addToTotals(const KernelTable::Site &site, SiteCounts &counts) {
    if (!counts.warps && !counts.bulkBytes && !counts.global && !counts.shared) return;
    if (site.facts.kind == EventKind::Reached) {
      for (uint32_t step = site.step; step < site.endStep; ++step)
        addInstruction(table_.steps[step], counts);
    } else if (site.facts.kind != EventKind::Guard) {
      const Step &step = table_.steps[site.step];
      Totals::Line &line = totals_.lines[step.line];
      line.counters[Metric::LocalRequests] += counts.warps;
      line.demand.traffic[Flow::L1Lines] += counts.localLines;
      line.demand.traffic += counts.bulkTraffic;
      if (site.facts.space == MemorySpace::Shared)
        line.demand.wavefronts +=
            counts.bulkBytes / h100::kLineBytes /
            (step.role == Step::Role::AsyncProduct ? abi::kWarpgroupWarps : 1);
      if (site.facts.kind != EventKind::Load) line.counters[Metric::BulkBytes] += counts.bulkBytes;
      for (Requests *requests : {counts.global.get(), counts.shared.get()})
        if (requests) addRequests(step, *requests);
    }
  }

  void addInstruction(const Step &step, const SiteCounts &block) {
    auto &[counters, demand] = totals_.lines[step.line];
    const SiteCounts &guard = step.guardSite == kNoSite ? block : sites_[step.guardSite];
    counters[Metric::WarpInstructions] += block.warps;
    counters[Metric::ThreadInstructions] += block.threads;
    if (step.arithmetic) counters[*step.arithmetic] += guard.threads;
    counters[Metric::TensorProducts] += guard.warps * step.cost.tensorProducts;
    if (step.role == Step::Role::BulkCopy) counters[Metric::BulkCopies] += guard.threads;
    if (step.role == Step::Role::Texture) counters[Metric::TextureRequests] += guard.warps;
    if (step.role == Step::Role::Branch) {
      counters[Metric::Branches] += block.warps;
      counters[Metric::DivergentBranches] += guard.divergences;
    }
    demand.issues += block.warps * step.cost.issues;
    demand.unitCycles[step.cost.unit] += double(block.warps) * step.cost.unitCycles;
  }

  void addRequests(const Step &step, Requests &requests) {
    using enum Metric;
    constexpr Metric kWavefronts[] = {LoadWavefronts, StoreWavefronts, AtomicWavefronts};
    constexpr Metric kRequests[] = {LoadRequests, StoreRequests, AtomicRequests, ReductionRequests};
    constexpr Metric kSectors[] = {LoadSectors, StoreSectors, AtomicSectors, ReductionSectors};

    auto &[counters, demand] = totals_.lines[step.line];
    AccessProfile &access = requests.profile;
    const bool isAtomic = access.kind.action == Action::Atomic;
    const auto action = unsigned(access.kind.action);
    if (access.kind.isShared) {
      counters[kWavefronts[action]] += access.cost;
      counters[Wavefronts] += access.cost;
      counters[IdealWavefronts] += access.idealCost;
      counters[BankConflicts] += access.cost - access.idealCost;
      demand.wavefronts += access.cost;
    } else {
      const unsigned form = action + (isAtomic && step.isReduction);
      counters[kRequests[form]] += access.requests;
      counters[kSectors[form]] += access.cost;
      counters[Sectors] += access.cost;
      counters[IdealSectors] += access.idealCost;
      counters[PageFaults] += requests.pageFaults;
      demand.traffic += requests.traffic;
    }
    access.line = table_.lines[step.line];
    totals_.profile.add(access);
  }

  const KernelTable &table_;
  Totals &totals_;
  Pager::Visitor pages_;
  Caches caches_;
  std::vector<SiteCounts> sites_;
  Contention contention_;
  abi::LaneMask activeLanes_[abi::kMaxClusterBlocks][abi::kMaxBlockWarps] = {};
  std::optional<WarpClock> clock_;
  const uint64_t blockThreads_, timingStride_, clustersInPeriod_;
  uint64_t timedWarps_ = 0, timedCycles_ = 0;
  unsigned period_ = 0;
  bool hasStarted_ = false, ranAsThreads_ = false;
};

class LaunchCounter final : public cpu::GridObserver {
public:
  LaunchCounter(const cpu::Launch &launch, KernelTables &tables, Pager &pager)
      : launch_(launch), tables_(tables), pager_(pager) {}

  abi::EventSet wantedEvents() const override {
    using enum EventKind;
    return abi::setOf(Load, Store, Atomic, Reached, Guard);
  }

  void start(std::span<const abi::Site> sites) override {
    table_ = &tables_.of(*launch_.kernel, sites);
    totals_.lines.resize(table_->lines.size());
  }

  std::unique_ptr<cpu::ClusterObserver> observeCluster() override {
    return std::make_unique<ClusterCounter>(launch_, *table_, number_, pager_, totals_);
  }

  void finish(abi::Fault fault) override {
    const cpu::Kernel &kernel = *launch_.kernel;
    const LaunchShape shape{launch_.grid, launch_.block, kernel.staticSharedBytes,
                            launch_.dynamicSharedBytes, kernel.registers};
    if (fault != abi::Fault::None || totals_.ranAsThreads)
      return record(KernelProfile{kernel.name, shape, 0, 1});

    KernelProfile &profile = totals_.profile;
    profile.symbol = kernel.name;
    profile.shape = shape;
    Demand whole;
    for (size_t line = 0; line < totals_.lines.size(); ++line) {
      const auto &[counters, demand] = totals_.lines[line];
      if (!counters[Metric::WarpInstructions]) continue;
      profile.add(LineProfile{table_->lines[line], counters, busyTime(demand, shape)});
      whole += demand;
    }
    predict(profile, whole,
            {double(totals_.timedCycles) / double(std::max<uint64_t>(totals_.timedWarps, 1)),
             totals_.contention.nanoseconds()});
    record(std::move(profile));
  }

private:
  const cpu::Launch &launch_;
  KernelTables &tables_;
  Pager &pager_;
  const unsigned number_ = Caches::newLaunch();
  const KernelTable *table_ = nullptr;
  Totals totals_;
};

} // namespace

std::unique_ptr<cpu::GridObserver> countLaunch(const cpu::Launch &launch, KernelTables &tables,
                                               Pager &pager) {
  return std::make_unique<LaunchCounter>(launch, tables, pager);
}

} // namespace cuweft::prof
