#include "prof/report/findings.h"

#include <map>

namespace cuweft::prof {

std::string nameOf(const Span &span) {
  return span.kind == Span::Kind::Kernel ? kernelName(span.name) : span.name;
}

std::string placeOf(const SourceLine &line) {
  const std::string file = line.file.substr(line.file.rfind('/') + 1);
  return (file.empty() ? "PTX line " : file + ':') + std::to_string(line.number);
}

std::string describe(AccessProfile::Kind kind) {
  constexpr const char *kActions[] = {"load", "store", "atomic"};
  return std::string(kind.isShared ? "shared " : "global ") + kActions[unsigned(kind.action)];
}

cpu::Occupancy occupancyOf(const LaunchShape &shape) {
  return {shape.block.volume(), shape.registers,
          shape.staticSharedBytes + shape.dynamicSharedBytes};
}

uint64_t floatOperationsOf(const Counters &counters) {
  using enum Metric;
  return counters[FloatAdds] + counters[FloatProducts] + 2 * counters[FloatFmas] +
         counters[DoubleAdds] + counters[DoubleProducts] + 2 * counters[DoubleFmas];
}

std::vector<std::pair<std::string_view, double>> metricsOf(const KernelProfile &kernel) {
  std::vector<std::pair<std::string_view, double>> metrics;
  if (kernel.launches)
    for (size_t metric = 0; const uint64_t value : kernel.counters().values)
      metrics.emplace_back(kMetricNames[metric++], value);
  const LaunchShape &shape = kernel.shape;
  metrics.insert(metrics.end(),
                 {{"launch__grid_dim_x", shape.grid.x},
                  {"launch__grid_dim_y", shape.grid.y},
                  {"launch__grid_dim_z", shape.grid.z},
                  {"launch__block_dim_x", shape.block.x},
                  {"launch__block_dim_y", shape.block.y},
                  {"launch__block_dim_z", shape.block.z},
                  {"launch__shared_mem_per_block_static", shape.staticSharedBytes},
                  {"launch__shared_mem_per_block_dynamic", shape.dynamicSharedBytes},
                  {"launch__registers_per_thread", shape.registers},
                  {"sm__maximum_warps_per_active_cycle_pct", occupancyOf(shape).percent()}});
  return metrics;
}

std::vector<Statistics> statisticsOf(const Profile &profile, Span::Kind kind) {
  std::map<std::string_view, Statistics> byName;
  for (const Span &span : profile.spans) {
    if (span.kind != kind) continue;
    Statistics &row = byName[span.name];
    if (!row.count++) row.name = nameOf(span);
    const uint64_t time = span.end - span.start;
    row.total += time;
    row.least = std::min(row.least, time);
    row.most = std::max(row.most, time);
    row.bytes += span.bytes;
  }
  std::vector<Statistics> rows;
  rows.reserve(byName.size());
  for (const auto &[name, row] : byName) rows.push_back(row);
  std::ranges::sort(rows, std::greater(), &Statistics::total);
  return rows;
}

} // namespace cuweft::prof
