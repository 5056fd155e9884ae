// The reports that are JSON, and the page that is drawn from both of them.
#include "command/encoding.h"
#include "command/toolkit.h"
#include "prof/model/hardware.h"
#include "prof/report/findings.h"
#include "prof/report/report.h"
#include "prof/report/trace.h"
#include "support/toolkit_layout.h"

#include <map>
#include <set>
#include <span>

namespace cuweft::prof {
namespace {

constexpr int kJsonVersion = 1;

Json at(const SourceLine &line, const Json &more) {
  Json members = {{"file", line.file}, {"line", line.number}};
  members.update(more);
  return members;
}

Json lineJson(const LineProfile &line) {
  Json counters = Json::object();
  for (size_t metric = 0; metric < std::size(kMetricNames); ++metric)
    if (const uint64_t value = line.counters.values[metric]) counters[kMetricNames[metric]] = value;
  return at(line.line, {{"counters", counters}, {"busy_us", microseconds(line.nanoseconds)}});
}

Json accessJson(const AccessProfile &access) {
  std::vector<Json> addresses(abi::kWarpSize);
  for (unsigned lane = 0; lane < abi::kWarpSize; ++lane)
    if (access.example.lanes >> lane & 1) addresses[lane] = access.example.addresses[lane];
  return at(access.line, {{"kind", describe(access.kind)},
                          {"bytes", access.kind.bytes},
                          {"requests", access.requests},
                          {"cost", access.cost},
                          {"ideal_cost", access.idealCost},
                          {"worst_cost", access.exampleCost},
                          {"worst_addresses", addresses}});
}

Json kernelJson(const KernelProfile &kernel) {
  Json counters, bounds;
  const Counters whole = kernel.counters();
  for (const NamedMetric &metric :
       std::span(basicMetrics()).subspan(kernel.launches ? 0 : size_t(Metric::Count))) {
    const double value = metric.valueOf(kernel, whole);
    counters[std::string(metric.name)] =
        value == double(uint64_t(value)) ? Json(uint64_t(value)) : Json(value);
  }
  for (size_t bound = 0; const double time : kernel.bounds.values)
    bounds[kBoundNames[bound++]] = microseconds(time);
  const auto adviceJson = [](const Advice &advice) {
    return at(advice.line, {{"text", advice.text}});
  };
  return Json::object(
      {{"name", kernelName(kernel.symbol)},
       {"signature", demangled(kernel.symbol)},
       {"launches", kernel.launches},
       {"uncounted_launches", kernel.uncountedLaunches},
       {"counters", counters},
       {"predicted_us", kernel.launches ? microseconds(kernel.predictedNanoseconds) : Json()},
       {"limited_by", kernel.launches ? Json(kBoundNames[unsigned(kernel.limit())]) : Json()},
       {"bounds_us", bounds},
       {"predicted_dram_bytes", uint64_t(kernel.dramBytes)},
       {"float_operations", floatOperationsOf(whole)},
       {"advice", jsonArray(adviceFor(kernel), adviceJson)},
       {"lines", jsonArray(kernel.lines, lineJson)},
       {"accesses", jsonArray(kernel.accesses, accessJson)}});
}

Json timesJson(const Profile &profile, Span::Kind kind) {
  return jsonArray(statisticsOf(profile, kind), [](const Statistics &row) {
    return Json::object({{"name", row.name},
                         {"count", row.count},
                         {"total_us", microseconds(row.total)},
                         {"min_us", microseconds(row.least)},
                         {"max_us", microseconds(row.most)},
                         {"bytes", row.bytes}});
  });
}

Json profileJson(const Profile &profile) {
  using enum Span::Kind;
  const PagingCounts &paging = profile.paging;
  return Json::object(
      {{"version", kJsonVersion},
       {"command", profile.command},
       {"kernels", jsonArray(profile.kernels, kernelJson)},
       {"times", Json::object({{"kernels", timesJson(profile, Kernel)},
                               {"transfers", timesJson(profile, Transfer)},
                               {"calls", timesJson(profile, Call)},
                               {"ranges", timesJson(profile, Range)}})},
       {"managed_memory", Json::object({{"device_faults", paging[Paging::DeviceFaults]},
                                        {"host_faults", paging[Paging::HostFaults]},
                                        {"bytes_to_device", paging[Paging::BytesToDevice]},
                                        {"bytes_to_host", paging[Paging::BytesToHost]},
                                        {"bytes_evicted", paging[Paging::BytesEvicted]}})}});
}

// Only the lines around those that ran, as people pass the page on.
Json sourcesJson(const Profile &profile) {
  constexpr uint32_t kContext = 2;
  std::map<std::string, std::set<uint32_t>> wanted;
  for (const KernelProfile &kernel : profile.kernels)
    for (const LineProfile &each : kernel.lines) wanted[each.line.file].insert(each.line.number);

  std::vector<Json> lines;
  for (const auto &[path, numbers] : wanted) {
    uint32_t number = 0;
    for (const std::string &text : plainLinesOf(path)) {
      ++number;
      const auto next = numbers.lower_bound(number - std::min(number, kContext));
      if (next != numbers.end() && *next <= number + kContext)
        lines.push_back(at({path, number}, {{"text", text}}));
    }
  }
  return lines;
}

} // namespace

std::string jsonOf(const Profile &profile) { return textOf(profileJson(profile), 1) + '\n'; }

std::string htmlOf(const Profile &profile) {
  using namespace h100;
  constexpr size_t kMostTracks = 24;                                    // Of each kind.
  constexpr double kPeak = 2 * kMultiprocessors * kCyclesPerNanosecond; // GFLOP/s for each lane.
  const Json data =
      Json::object({{"profile", profileJson(profile)},
                    {"trace", traceJson(profile, kMostTracks)},
                    {"sources", sourcesJson(profile)},
                    {"roofs", Json::object({{"float", kPeak * kFloatLanes},
                                            {"double", kPeak * kDoubleLanes},
                                            {"dram", kSectorBytes / kDramSectorTime}})}});
  constexpr std::string_view kSlot = "@DATA@";
  std::string page = readFile(toolkitPath(toolkit::kProfilePage));
  std::string text;
  for (const char letter : textOf(data)) // The program's names must not end the script.
    letter == '<' ? text += "\\u003c" : text += letter;
  return page.replace(page.find(kSlot), kSlot.size(), text);
}

} // namespace cuweft::prof
