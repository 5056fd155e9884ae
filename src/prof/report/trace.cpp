#include "prof/report/trace.h"

#include "command/error.h"
#include "prof/report/findings.h"
#include "prof/report/report.h"

#include <cmath>
#include <map>

namespace cuweft::prof {
namespace {

// By Span::Kind.
constexpr std::string_view kCategories[] = {"kernel", "transfer", "call", "range", "mark"};

// Perfetto drops a span that overlaps another of its track without lying inside it. Such spans go
// to further tracks of the same name.
class Tracks {
public:
  explicit Tracks(size_t most) : most_(most) {}

  void nameStream(const Span &span) { streamNames_[{span.process, span.track}] = span.name; }

  // Spans come by their starts.
  size_t place(const Span &span) {
    std::vector<Track> &tracks = groupOf(span).tracks;
    auto track = tracks.begin();
    for (; track != tracks.end(); ++track) {
      while (!track->ends.empty() && track->ends.back() <= span.start) track->ends.pop_back();
      if (track->ends.empty() || (span.end <= track->ends.back() && !span.isOnDevice())) break;
    }
    if (track == tracks.end()) track = tracks.insert(track, {++count_});
    track->ends.push_back(span.end);
    return track->number;
  }

  void addNames(std::vector<Json> &events) const {
    for (const auto &[key, groups] : groups_)
      for (const auto &[number, group] : groups)
        for (const Track &track : group.tracks)
          events.push_back(Json::object({{"name", "thread_name"},
                                         {"ph", "M"},
                                         {"pid", key.first},
                                         {"tid", track.number},
                                         {"args", Json::object({{"name", group.name}})}}));
  }

private:
  enum Row { kRanges, kCalls, kStreams };
  struct Track {
    size_t number;
    std::vector<uint64_t> ends; // Of the spans that are open.
  };
  struct Group {
    std::string name;
    std::vector<Track> tracks;
  };

  Group &groupOf(const Span &span) {
    constexpr const char *kNames[] = {"NVTX, thread ", "API, thread ", "stream "};
    constexpr const char *kSharedNames[] = {"NVTX, other threads", "API, other threads",
                                            "other streams"};
    const Row row = span.isOnDevice() ? kStreams : span.kind == Span::Kind::Call ? kCalls : kRanges;
    std::map<uint64_t, Group> &groups = groups_[{span.process, row}];
    if (const auto known = groups.find(span.track); known != groups.end()) return known->second;
    if (groups.size() >= most_)
      return groups.try_emplace(UINT64_MAX, Group{kSharedNames[row]}).first->second;
    const auto named = streamNames_.find({span.process, span.track});
    const bool isNamed = row == kStreams && named != streamNames_.end();
    return groups[span.track] = {kNames[row] +
                                 (isNamed ? named->second : std::to_string(span.track))};
  }

  const size_t most_;
  size_t count_ = 0;
  std::map<std::pair<uint32_t, Row>, std::map<uint64_t, Group>> groups_;
  std::map<std::pair<uint32_t, uint64_t>, std::string> streamNames_;
};

} // namespace

Json traceJson(const Profile &profile, size_t mostTracks) {
  Tracks tracks(mostTracks);
  std::vector<Json> events;
  uint64_t origin = 0;
  for (const Span &span : profile.spans) {
    if (span.kind == Span::Kind::StreamName) {
      tracks.nameStream(span);
      continue;
    }
    if (!origin) origin = span.start;
    Json event = {{"name", nameOf(span)},
                  {"cat", kCategories[unsigned(span.kind)]},
                  {"ph", span.kind == Span::Kind::Mark ? "i" : "X"},
                  {"ts", microseconds(span.start - origin)},
                  {"dur", microseconds(span.end - span.start)},
                  {"pid", span.process},
                  {"tid", tracks.place(span)}};
    if (span.bytes) event["args"]["bytes"] = span.bytes;
    events.push_back(std::move(event));
  }
  tracks.addNames(events);
  return Json::object({{"traceEvents", std::move(events)}});
}

std::string traceOf(const Profile &profile) { return textOf(traceJson(profile, SIZE_MAX)) + '\n'; }

Profile readTrace(const std::string &text, std::string_view name) try {
  Profile profile{std::string(name)};
  const Json trace = Json::parse(text);
  for (const Json &event : trace.at("traceEvents")) {
    const auto *category = std::ranges::find(kCategories, event.value("cat", ""));
    if (category == std::end(kCategories)) continue;
    const uint64_t start = std::llround(1000 * event.at("ts").get<double>());
    profile.spans.push_back(
        {Span::Kind(category - kCategories), event.at("name"), start,
         start + std::llround(1000 * event.at("dur").get<double>()), event.at("tid"),
         event.contains("args") ? event["args"].at("bytes").get<uint64_t>() : 0});
  }
  return profile;
} catch (const Json::exception &) {
  throw Error("'{}' is no report of cuweft's nsys, which cannot read those of NVIDIA's", name);
}

} // namespace cuweft::prof
