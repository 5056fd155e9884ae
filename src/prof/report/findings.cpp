#include "prof/report/findings.h"

#include <fmt/core.h>

#include <cmath>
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

std::string numberText(double value) {
  return fmt::format("{:.{}f}", value, value == std::floor(value) ? 0 : 2);
}

std::vector<Statistics> statisticsOf(const Profile &profile, Span::Kind kind) {
  std::map<std::string_view, std::pair<Statistics, std::vector<uint64_t>>> byName;
  for (const Span &span : profile.spans) {
    if (span.kind != kind) continue;
    auto &[row, times] = byName[span.name];
    if (!row.count++) row.name = nameOf(span);
    row.total += times.emplace_back(span.end - span.start);
    row.bytes += span.bytes;
  }
  std::vector<Statistics> rows;
  for (auto &[name, entry] : byName) {
    auto &[row, times] = entry;
    std::ranges::sort(times);
    row.least = times.front();
    row.most = times.back();
    row.median = double(times[row.count / 2] + times[(row.count - 1) / 2]) / 2;
    double squares = 0;
    for (const uint64_t time : times)
      squares += std::pow(double(time) - ratio(row.total, row.count), 2);
    row.deviation = std::sqrt(squares / double(std::max<uint64_t>(row.count - 1, 1)));
    rows.push_back(row);
  }
  std::ranges::sort(rows, std::greater(), &Statistics::total);
  return rows;
}

} // namespace cuweft::prof
