#include "check/kernel/access_reports.h"

#include "abi/line_info.h"

#include <fmt/core.h>

namespace cuweft::check {
namespace {

constexpr char kHelpForLocalVariables[] = "a local variable starts with any value: initialise it, "
                                          "as in `float sum = 0;` or `int counts[10] = {};`";

struct RaceAdvice {
  const char *between, *help;
};

RaceAdvice adviseOn(const Race &race, ThreadNumbering numbering, const KernelFacts &kernel) {
  const uint64_t distance = race.thread ^ race.earlierThread;
  const bool bothWrite = race.site->writes() && race.earlierSite->writes();
  if (distance < abi::kWarpSize)
    return {"lanes of one warp",
            bothWrite ? "let one thread write it, or use an atomic operation"
                      : "the lanes of a warp need not run in step, even with volatile: put "
                        "__syncwarp() or __syncthreads() between the two"};
  if (numbering.blockOf(distance) == 0)
    return {"threads of one block", bothWrite ? "let one thread write it, use an atomic operation, "
                                                "or put __syncthreads() between the two"
                                              : "put __syncthreads() between the two; a loop that "
                                                "refills an array needs a second one at its end"};
  if (race.site->isNarrow || race.earlierSite->isNarrow)
    return {
        "different blocks",
        "an atomic of block scope is atomic only within its block: use the form without _block"};
  if (kernel.polls)
    return {"different blocks", "a flag or a lock orders other data only with __threadfence() "
                                "before it is set and after it is seen"};
  return {"different blocks", "__syncthreads() does not reach other blocks: use atomics, write to "
                              "a second array, or split the kernel in two"};
}

} // namespace

std::optional<Finding> AccessReporter::begin(Kind kind, const Access &access, unsigned lane) {
  if (kind != Kind::Uninitialized) grid_.hasFatalFinding = true;
  if (!grid_.isNew(kind, access.site.place, 0, precedence())) return std::nullopt;
  return Finding{.kind = kind,
                 .locations = {grid_.locate(access.site, access.site.noun(),
                                            ordering_.threadOf(access.warp, lane))}};
}

void AccessReporter::reportMisaligned(const Access &access) {
  const unsigned bytes = access.site.bytes;
  for (const unsigned lane : Lanes{access.pattern.lanes}) {
    const uint64_t address = access.pattern.addressOf(lane);
    auto finding = address % bytes ? begin(Kind::Misaligned, access, lane) : std::nullopt;
    if (!finding) continue;
    const abi::MemorySpace space = access.event.space;
    const RegionPtr region =
        space <= abi::MemorySpace::Constant ? grid_.regions.holding(address) : nullptr;
    finding->message =
        fmt::format("a {0}-byte {1} {2} is not aligned to {0} bytes", bytes, access.site.noun(),
                    region ? region->describe(access.pattern.rangeOf(lane))
                    : space == abi::MemorySpace::Shared
                        ? grid_.sharedLayout().describePlace(address % abi::kSharedStride)
                        : fmt::format("at {:#x}", address));
    finding->help = "cast a pointer to a wider type only where its address is a multiple of that "
                    "type's size: pad rows, and put the widest type first in a buffer";
    if (region) region->addLocations(*finding);
    grid_.report(*finding, precedence());
  }
}

void AccessReporter::reportStray(const Access &access, unsigned lane, const Region *region) {
  const Range range = access.pattern.rangeOf(lane);
  if (const VariableFacts *array =
          grid_.kernel().variableOf(access.site, abi::MemorySpace::Shared)) {
    auto finding = begin(Kind::OutOfBounds, access, lane);
    if (!finding) return;
    finding->message = fmt::format(
        "a {}-byte {} of shared '{}' is outside the shared memory of the cluster, which has {}",
        access.site.bytes, access.site.noun(), array->name,
        counted(grid_.blocksInCluster(), "block"));
    finding->help =
        "check the index, and that a rank given to map_shared_rank is less than the cluster's size";
    return grid_.report(*finding, precedence());
  }
  auto finding = begin(kindOfStrayAccess(region, grid_.ticket(), range), access, lane);
  if (!finding) return;
  explainStrayAccess(*finding, region, grid_.ticket(), range,
                     fmt::format("a {}-byte {}", access.site.bytes, access.site.noun()));
  if (!region && access.site.findsCallee) finding->help = kHelpForHostFunctions;
  grid_.report(*finding, precedence());
}

void AccessReporter::reportOverrun(const Access &access, unsigned lane, Range bounds,
                                   std::string_view what, const char *help) {
  auto finding = begin(Kind::OutOfBounds, access, lane);
  if (!finding) return;
  // Shared and local addresses have 32 bits, and wrap round below zero.
  const uint64_t start = int32_t(access.pattern.addressOf(lane));
  finding->message =
      fmt::format("a {}-byte {} {} {}", access.site.bytes, access.site.noun(),
                  bounds.contains(start) ? "does not fit" : "is",
                  describePosition({start, start + access.site.bytes}, bounds, what));
  finding->help = help;
  grid_.report(*finding, precedence());
}

void AccessReporter::reportUnwritten(const Access &access, unsigned lane, std::string_view where,
                                     const Region *region) {
  auto finding = begin(Kind::Uninitialized, access, lane);
  if (!finding) return;
  finding->message = fmt::format("a {}-byte {} uses memory that nothing has written, {}",
                                 access.site.bytes, access.site.noun(),
                                 region ? region->describe(access.pattern.rangeOf(lane)) : where);
  finding->help =
      region && region->isHostVisible
          ? "managed and pinned memory start with any value, though often with zeros: set it first"
      : region
          ? "cudaMalloc does not clear memory: use cudaMemset, and check that copies give their "
            "size in bytes"
      : access.event.space == abi::MemorySpace::Shared
          ? "shared memory starts with any value: write every element that will be read, also in "
            "threads beyond the input's end"
          : kHelpForLocalVariables;
  finding->isUsualInCub = access.event.space == abi::MemorySpace::Shared;
  finding->isInCub = access.site.isInCub;
  if (region) region->addLocations(*finding);
  grid_.report(*finding, precedence());
}

void AccessReporter::reportUnset(const abi::Event &event, unsigned warp) {
  const SiteFacts &site = grid_.kernel().sites[event.site];
  if (!grid_.isNew(Kind::Uninitialized, site.place, 0, precedence())) return;
  const unsigned lane = lowestLane(event.lanes);
  const uint32_t word = event.firstWord(lane);
  Location source =
      std::prev(grid_.kernel().lines.upper_bound({site.function, word % abi::kUnsetPositions}))
          ->second;
  const bool isComputed = word >= abi::unsetWord(abi::Unset::Computed, 0);
  Finding finding{Kind::Uninitialized,
                  fmt::format("{}a variable that nothing has set {}",
                              isComputed ? "a value from " : "", site.purpose),
                  {grid_.locate(site, "used", ordering_.threadOf(warp, lane))},
                  kHelpForLocalVariables};
  source.label = isComputed ? "the variable is first used here" : "declared here";
  if (source.line && (source.line != site.location.line || source.file != site.location.file))
    finding.locations.push_back(std::move(source));
  finding.isUsualInCub = true;
  finding.isInCub = site.isInCub;
  grid_.report(finding, precedence());
}

void AccessReporter::reportRace(const Race &race, const Region *region) {
  // Triton's compiler has the lanes that hold one element all store it.
  if (race.storesSameValue && !region && race.site->location.language == Language::Triton) return;
  const uint64_t address = race.offset + (region ? region->addresses.start : 0);
  const std::string where = region ? region->describe({address, address + 1})
                                   : grid_.sharedLayout().describePlace(race.offset);
  const auto [between, help] = adviseOn(race, grid_.numbering(), grid_.kernel());
  Finding finding{Kind::Race,
                  fmt::format("nothing orders this {} and {} {} by {}, {}", race.site->noun(),
                              race.site->kind == race.earlierSite->kind ? "another" : "the",
                              race.earlierSite->noun(), between, where),
                  {grid_.locate(*race.site, race.site->noun(), race.thread),
                   grid_.locate(*race.earlierSite, race.earlierSite->noun(), race.earlierThread)},
                  help};
  if (race.cause == Race::Cause::Pending) {
    const bool isProduct = race.earlierSite->isOfWarpgroup;
    finding.message = fmt::format("this {} comes while {} may still be {} there, {}",
                                  race.site->noun(), isProduct ? "a wgmma" : "an asynchronous copy",
                                  race.earlierSite->writes() ? "writing" : "reading", where);
    finding.help = "a barrier does not wait for it: first commit its group and wait for that, or "
                   "wait at its mbarrier, and only then tell other threads";
  } else if (race.cause == Race::Cause::Unfenced) {
    finding.message = fmt::format("this read goes through the asynchronous proxy, and no fence "
                                  "shows it the earlier {}, {}",
                                  race.earlierSite->noun(), where);
    finding.help = "let each writer run fence.proxy.async after its writes, and before the barrier";
  } else if (race.cause == Race::Cause::Stale) {
    finding.message = fmt::format(
        "this read goes through the read-only cache, which may not see the kernel's own {}, {}",
        race.earlierSite->noun(), where);
    finding.help =
        "use __ldg and `const __restrict__` only for data that nothing writes during the launch";
  } else if (race.cause == Race::Cause::Ticketed) {
    finding.message = fmt::format("no fence lies between this {} and the atomic operation by which "
                                  "its block has learnt of the earlier {}, {}",
                                  race.site->noun(), race.earlierSite->noun(), where);
    finding.help = "an H100 forgives this, but CUDA does not promise to: put __threadfence() after "
                   "the atomic operation too";
  } else if (race.storesSameValue) {
    finding.message = fmt::format("{} store the same value {}", between, where);
    finding.help = "this is harmless while the values stay equal";
  }
  finding.isNote = race.isNote();
  if (region) region->addLocations(finding);
  grid_.report(finding, race.precedence);
}

void AccessReporter::reportBadFree(const SiteFacts &site, unsigned warp, unsigned lane,
                                   uint64_t pointer) {
  grid_.hasFatalFinding = true;
  if (!grid_.isNew(Kind::InvalidFree, site.place, 0, precedence())) return;
  Finding finding{.locations = {grid_.locate(site, "freed", ordering_.threadOf(warp, lane))}};
  explainBadFree(finding, grid_.regions.holding(pointer).get(), pointer, "a kernel's free");
  grid_.report(finding, precedence());
}

} // namespace cuweft::check
