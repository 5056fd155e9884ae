// The tables that scripts read from NVIDIA's profilers, with the columns that those give.
#include "prof/report/findings.h"
#include "prof/report/report.h"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace cuweft::prof {
namespace {

std::string inQuotes(std::string_view text) {
  std::string field = "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string quotedRow(const std::vector<std::string> &fields) {
  std::string row;
  for (const std::string &field : fields) row += (row.empty() ? "" : ",") + inQuotes(field);
  return row + '\n';
}

std::string extentText(abi::Dim3 extent) {
  return fmt::format("({}, {}, {})", extent.x, extent.y, extent.z);
}

double shareOf(const Statistics &row, const std::vector<Statistics> &rows) {
  uint64_t all = 0;
  for (const Statistics &each : rows) all += each.total;
  return 100 * double(row.total) / double(std::max<uint64_t>(all, 1));
}

double inMicroseconds(uint64_t nanoseconds) { return double(nanoseconds) / 1000; }

std::string nvprofMetrics(const Profile &profile, const Metrics &metrics) {
  std::map<std::pair<std::string, std::string_view>, std::vector<double>> values;
  for (const KernelProfile &launch : profile.launches)
    for (const Counters counters = launch.counters(); const NamedMetric &metric : metrics)
      if (launch.launches)
        values[{demangled(launch.symbol), metric.name}].push_back(metric.valueOf(launch, counters));
  std::string text = quotedRow({"Device", "Kernel", "Invocations", "Metric Name",
                                "Metric Description", "Min", "Max", "Avg"});
  for (const auto &[key, all] : values)
    text += fmt::format(
        "\"CPU (0)\",{0},{1},{2},{2},{3},{4},{5}\n", inQuotes(key.first), all.size(),
        inQuotes(key.second), numberText(std::ranges::min(all)), numberText(std::ranges::max(all)),
        numberText(std::accumulate(all.begin(), all.end(), 0.0) / double(all.size())));
  return text;
}

std::string nvprofTrace(const Profile &profile) {
  std::string text = quotedRow({"Start", "Duration", "Size", "Stream", "Name"}) + "us,us,B,,\n";
  for (const Span &span : profile.spans)
    if (span.isOnDevice())
      text += fmt::format("{:.3f},{:.3f},{},\"{}\",{}\n", inMicroseconds(span.start),
                          inMicroseconds(span.end - span.start), span.bytes, span.track,
                          inQuotes(nameOf(span)));
  return text;
}

} // namespace

std::string ncuCsvOf(const Profile &profile, const Metrics &metrics, bool isRaw) {
  using Row = std::vector<std::string>;
  Row header = {"ID",     "Process ID", "Process Name", "Host Name", "Kernel Name", "Context",
                "Stream", "Block Size", "Grid Size",    "Device",    "CC"};
  Row units(header.size());
  for (const NamedMetric &metric : metrics) {
    if (isRaw) header.emplace_back(metric.name);
    units.emplace_back(metric.unit);
  }
  if (!isRaw)
    header.insert(header.end(), {"Section Name", "Metric Name", "Metric Unit", "Metric Value"});
  std::string text = quotedRow(header) + (isRaw ? quotedRow(units) : "");

  const uint32_t process = profile.spans.empty() ? 0 : profile.spans[0].process;
  for (size_t id = 0; const KernelProfile &launch : profile.launches) {
    Row row = {std::to_string(id++),
               std::to_string(process),
               profile.command,
               "",
               demangled(launch.symbol),
               "",
               "",
               extentText(launch.shape.block),
               extentText(launch.shape.grid),
               "0",
               "9.0"};
    for (const Counters counters = launch.counters(); const NamedMetric &metric : metrics) {
      const std::string value =
          launch.launches ? numberText(metric.valueOf(launch, counters)) : "n/a";
      Row whole = row;
      whole.insert(whole.end(), {"Command line profiler metrics", std::string(metric.name),
                                 std::string(metric.unit), value});
      isRaw ? row.push_back(value) : void(text += quotedRow(whole));
    }
    if (isRaw) text += quotedRow(row);
  }
  return text;
}

std::string nvprofCsvOf(const Profile &profile, const SummaryOptions &options) {
  using enum Span::Kind;
  if (!options.metrics.empty()) return nvprofMetrics(profile, options.metrics);
  if (options.listsDeviceWork) return nvprofTrace(profile);
  std::string text = quotedRow({"Type", "Time(%)", "Time", "Calls", "Avg", "Min", "Max", "Name"}) +
                     ",%,us,,us,us,us,\n";
  std::vector<Statistics> work = statisticsOf(profile, Kernel);
  std::ranges::copy(statisticsOf(profile, Transfer), std::back_inserter(work));
  std::ranges::sort(work, std::greater(), &Statistics::total);
  for (const auto &[type, rows] :
       {std::pair("GPU activities", work), std::pair("API calls", statisticsOf(profile, Call))})
    for (const Statistics &row : rows)
      text += fmt::format("{},{:.6f},{:.3f},{},{:.3f},{:.3f},{:.3f},{}\n", inQuotes(type),
                          shareOf(row, rows), inMicroseconds(row.total), row.count,
                          inMicroseconds(row.total) / double(row.count), inMicroseconds(row.least),
                          inMicroseconds(row.most), inQuotes(row.name));
  return text;
}

std::string nsysCsvOf(const Profile &profile, Span::Kind kind) {
  using enum Span::Kind;
  std::string text = fmt::format(
      "Time (%),Total Time (ns),{},Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),{}\n",
      kind == Call       ? "Num Calls"
      : kind == Transfer ? "Count"
                         : "Instances",
      kind == Range      ? "Range"
      : kind == Transfer ? "Operation"
                         : "Name");
  const std::vector<Statistics> rows = statisticsOf(profile, kind);
  for (const Statistics &row : rows)
    text += fmt::format("{:.1f},{},{},{:.1f},{:.1f},{},{},{:.1f},{}\n", shareOf(row, rows),
                        row.total, row.count, double(row.total) / double(row.count), row.median,
                        row.least, row.most, row.deviation, inQuotes(row.name));
  return text;
}

} // namespace cuweft::prof
