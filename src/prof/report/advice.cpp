// Says in a sentence what is worth changing, and where.
#include "prof/model/hardware.h"
#include "prof/report/findings.h"

#include <fmt/format.h>

namespace cuweft::prof {
namespace {

// A part of the code is left alone if its waste is less than this share of the kernel's whole.
constexpr double kWorthSaying = 0.05;

std::string adviceOn(const AccessProfile &access, const Counters &whole) {
  const uint64_t total = whole[access.kind.isShared ? Metric::Wavefronts : Metric::Sectors];
  if (ratio(access.cost, access.idealCost) < 1.5 ||
      ratio(access.cost - access.idealCost, total) < kWorthSaying)
    return "";
  const bool isAtomic = access.kind.action == AccessProfile::Action::Atomic;
  const char *remedy =
      isAtomic ? "let fewer lanes of a warp meet at one address, and keep theirs close together"
      : access.kind.isShared ? "its lanes meet in banks, so pad the array or change the stride"
                             : "let neighbouring threads use neighbouring addresses";
  return fmt::format("this {} {} {:.3g} {} a request where {:.3g} would do: {}",
                     describe(access.kind), access.kind.isShared ? "takes" : "touches",
                     ratio(access.cost, access.requests),
                     access.kind.isShared ? "wavefronts" : "sectors",
                     ratio(access.idealCost, access.requests), remedy);
}

void adviseOn(const LineProfile &line, const KernelProfile &kernel, const Counters &whole,
              const auto &say) {
  using enum Metric;
  const Counters &counters = line.counters;
  const double idleShare =
      1 - ratio(whole[ThreadInstructions],
                whole[WarpInstructions] *
                    std::min<uint64_t>(abi::kWarpSize, kernel.shape.block.volume()));
  if (const double share = ratio(counters[DivergentBranches], counters[Branches]);
      share >= 0.25 && idleShare >= 2 * kWorthSaying)
    say(fmt::format("{:.0f} % of the branches here split their warp: let neighbouring threads take "
                    "the same path",
                    100 * share));
  if (ratio(counters[LocalRequests], whole[WarpInstructions]) >= kWorthSaying / 2)
    say("this line uses local memory: an array stays in registers only if its indexes are "
        "constants");
  if (counters[DoubleAdds] + counters[DoubleProducts] + counters[DoubleFmas] &&
      counters[FloatAdds] + counters[FloatProducts] + counters[FloatFmas])
    say("this line mixes double and single precision: a constant such as 0.5 is a double, and 0.5f "
        "a float");
}

void adviseOnLaunch(const KernelProfile &kernel, const Counters &whole, const auto &say) {
  const uint64_t blocks = kernel.shape.grid.volume(), threads = kernel.shape.block.volume();
  const cpu::Occupancy occupancy = occupancyOf(kernel.shape);
  if (const uint64_t faults = whole[Metric::PageFaults])
    say(fmt::format("it stops for {} page fault{}, which the estimate leaves out: prefetch its "
                    "managed memory with cudaMemPrefetchAsync",
                    faults, faults == 1 ? "" : "s"));
  if (kernel.limit() == Bound::Launch) {
    if (kernel.launches >= 100)
      say("each launch does less work than it costs to start: give it more, or use a graph");
    return;
  }
  if (kernel.limit() == Bound::Blocks)
    say(fmt::format(
        "starting its {} blocks takes longer than their work: give each block more to do", blocks));
  if (ratio(threads, occupancy.blockWarps * abi::kWarpSize) < 0.9)
    say(fmt::format("a block of {} leaves lanes idle: use a multiple of 32 threads", threads));
  if (blocks < h100::kMultiprocessors) {
    say(fmt::format(
        "a grid of {} leaves some of an H100's {} multiprocessors idle: use more blocks", blocks,
        h100::kMultiprocessors));
  } else if (kernel.limit() == Bound::Latency && occupancy.percent() <= 50) {
    const char *cause = occupancy.blocks() == occupancy.bySharedMemory ? "its shared memory"
                        : occupancy.blocks() == occupancy.byRegisters  ? "its registers"
                                                                       : "the size of its blocks";
    say(fmt::format(
        "too few warps are resident to hide latency: occupancy is held to {:.3g} % by {}",
        occupancy.percent(), cause));
  }
}

} // namespace

std::vector<Advice> adviceFor(const KernelProfile &kernel) {
  std::vector<Advice> advice;
  if (!kernel.launches) return advice;
  const auto at = [&](const SourceLine &line) {
    return [&advice, line](const std::string &text) {
      if (!text.empty()) advice.push_back({line, text});
    };
  };
  const Counters whole = kernel.counters();
  adviseOnLaunch(kernel, whole, at({}));
  for (const AccessProfile &access : kernel.accesses) at(access.line)(adviceOn(access, whole));
  for (const LineProfile &line : kernel.lines) adviseOn(line, kernel, whole, at(line.line));
  std::ranges::sort(advice, {}, [](const Advice &it) { return std::tie(it.line, it.text); });
  return advice;
}

} // namespace cuweft::prof
