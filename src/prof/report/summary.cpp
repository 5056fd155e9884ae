// The report as text.
#include "prof/report/findings.h"
#include "prof/report/report.h"

#include <fmt/format.h>

#include <span>

namespace cuweft::prof {
namespace {

std::string scaled(double value, double step, std::initializer_list<const char *> units) {
  const auto *unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  return fmt::format("{:.{}f} {}", value,
                     unit == units.begin() || value >= 99.95 ? 0
                     : value >= 9.995                        ? 1
                                                             : 2,
                     *unit);
}
std::string timeText(double nanoseconds) {
  return scaled(nanoseconds, 1000, {"ns", "us", "ms", "s"});
}
std::string sizeText(double bytes) {
  return scaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string shapeText(abi::Dim3 extent) {
  if (extent.z > 1) return fmt::format("({}, {}, {})", extent.x, extent.y, extent.z);
  return extent.y > 1 ? fmt::format("({}, {})", extent.x, extent.y) : std::to_string(extent.x);
}

class Summary {
public:
  Summary(const Profile &profile, const SummaryOptions &options)
      : profile_(profile), options_(options) {
    line("Profile of {}", profile.command);
    if (profile.spans.empty() && profile.kernels.empty())
      line("Nothing was recorded: the program made no CUDA calls, or was not built by cuweft.");
    table(Span::Kind::Kernel,
          profile.kernels.empty()
              ? "Kernels"
              : "Kernels (on the CPU, and slowed by counting: see --no-counters)");
    table(Span::Kind::Transfer, "Copies, fills and graphs");
    table(Span::Kind::Call, "API calls");
    table(Span::Kind::Range, "NVTX ranges");
    if (options.listsDeviceWork) deviceWork();
    paging();
    list(profile.kernels, [&](const KernelProfile &each) { kernel(each); });
    if (lacksLines_) line("\nBuild with -lineinfo to see source lines in place of the PTX's.");
  }

  std::string text;

private:
  // A program's own text must not steer the terminal.
  static std::string printable(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    return name;
  }

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments &&...arguments) {
    text += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  template <class Row> void list(const std::vector<Row> &rows, const auto &show) {
    constexpr size_t kMostRows = 40;
    const size_t shown = options_.listsAll ? rows.size() : std::min(rows.size(), kMostRows);
    std::ranges::for_each(std::span(rows).first(shown), show);
    if (shown < rows.size())
      line("... and {} shorter ones, which cuweft prof --json lists", rows.size() - shown);
  }

  void table(Span::Kind kind, const char *title) {
    static constexpr char kRow[] = "{:>8} {:>9} {:>7} {:>9} {:>9} {:>9}  {}{}";
    const std::vector<Statistics> rows = statisticsOf(profile_, kind);
    if (rows.empty() || (!options_.listsTimes && !profile_.kernels.empty())) return;
    double all = 0;
    for (const Statistics &row : rows) all += double(row.total);
    line("\n{}", title);
    line(kRow, "Share", "Total", "Count", "Mean", "Min", "Max", "Name", "");
    list(rows, [&](const Statistics &row) {
      const auto total = double(row.total);
      line(kRow, fmt::format("{:.1f} %", 100 * total / std::max(all, 1.0)), timeText(total),
           row.count, timeText(total / double(row.count)), timeText(double(row.least)),
           timeText(double(row.most)), printable(row.name),
           row.bytes ? ' ' + sizeText(double(row.bytes)) : "");
    });
  }

  void deviceWork() {
    static constexpr char kRow[] = "{:>9} {:>9} {:>7} {:>9}  {}";
    line("\nThe device's work, in order");
    line(kRow, "Start", "Duration", "Stream", "Size", "Name");
    uint64_t origin = 0;
    for (const Span &span : profile_.spans) {
      if (!origin) origin = span.start;
      if (span.isOnDevice())
        line(kRow, timeText(double(span.start - origin)), timeText(double(span.end - span.start)),
             span.track, span.bytes ? sizeText(double(span.bytes)) : "", nameOf(span));
    }
  }

  void paging() {
    const PagingCounts &counts = profile_.paging;
    if (counts.values == PagingCounts().values) return;
    const auto size = [&](Paging which) { return sizeText(double(counts[which])); };
    line("\nManaged memory (modelled, in pages of 64 KiB)");
    line("  page faults      {} on the device, {} on the host", counts[Paging::DeviceFaults],
         counts[Paging::HostFaults]);
    line("  migrated         {} to the device, {} to the host", size(Paging::BytesToDevice),
         size(Paging::BytesToHost));
    line("  evicted          {}", size(Paging::BytesEvicted));
  }

  void kernel(const KernelProfile &kernel) {
    const LaunchShape &shape = kernel.shape;
    const uint64_t launches = kernel.launches + kernel.uncountedLaunches;
    line("\n{}<<<{}, {}{}>>>, {} launch{}", kernelName(kernel.symbol), shapeText(shape.grid),
         shapeText(shape.block),
         shape.dynamicSharedBytes ? fmt::format(", {}", shape.dynamicSharedBytes) : "", launches,
         launches == 1 ? "" : "es");
    if (kernel.uncountedLaunches)
      line("  not counted      {}, which faulted or ran on the thread executor",
           kernel.uncountedLaunches);
    if (!kernel.launches) return;
    line("  H100 estimate    {} a launch, limited by {}",
         timeText(kernel.predictedNanoseconds / double(kernel.launches)),
         kBoundNames[unsigned(kernel.limit())]);
    line("  occupancy        {:.3g} %, with about {} registers a thread and {} of shared memory a "
         "block",
         occupancyOf(shape).percent(), shape.registers,
         sizeText(shape.staticSharedBytes + shape.dynamicSharedBytes));
    const Counters whole = kernel.counters();
    counters(whole);
    for (const NamedMetric &metric : options_.metrics)
      line("    {:68} {:>15} {:>14}", metric.name, metric.unit,
           numberText(metric.valueOf(kernel, whole)));

    std::vector<Advice> advice = adviceFor(kernel);
    // Unrolled code has many lines of PTX for one of the source.
    for (size_t i = 0; i < advice.size(); ++i) {
      const auto &[place, sentence] = advice[i];
      const bool isOfPtx = place.number && place.file.empty();
      lacksLines_ |= isOfPtx;
      if (isOfPtx && std::count_if(advice.begin(), advice.begin() + i,
                                   [&](auto &it) { return it.text == sentence; }))
        continue;
      line("  > {}{}", place.number ? printable(placeOf(place)) + ": " : "", sentence);
    }
  }

  void counters(const Counters &counters) {
    using enum Metric;
    const auto requests = [&](const char *label, uint64_t count, uint64_t sectors) {
      if (count)
        line("  global {:9} {} requests, {} sectors ({:.3g} a request)", label, count, sectors,
             double(sectors) / double(count));
    };
    requests("loads", counters[LoadRequests], counters[LoadSectors]);
    requests("stores", counters[StoreRequests], counters[StoreSectors]);
    requests("atomics", counters[AtomicRequests] + counters[ReductionRequests],
             counters[AtomicSectors] + counters[ReductionSectors]);
    if (counters[Wavefronts])
      line("  shared memory    {} wavefronts, of which {} are bank conflicts", counters[Wavefronts],
           counters[BankConflicts]);
    if (const uint64_t operations = floatOperationsOf(counters))
      line("  floating point   {} operations, where an fma is two", operations);
    if (counters[TensorProducts])
      line("  tensor cores     {} multiply-adds", counters[TensorProducts]);
    if (counters[BulkCopies])
      line("  bulk copies      {}, of {} in all", counters[BulkCopies],
           sizeText(double(counters[BulkBytes])));
    if (counters[TextureRequests])
      line("  textures         {} requests", counters[TextureRequests]);
    if (counters[Branches])
      line("  branches         {}, of which {} diverge", counters[Branches],
           counters[DivergentBranches]);
  }

  const Profile &profile_;
  const SummaryOptions &options_;
  bool lacksLines_ = false;
};

} // namespace

std::string summaryOf(const Profile &profile, const SummaryOptions &options) {
  return Summary(profile, options).text;
}

} // namespace cuweft::prof
