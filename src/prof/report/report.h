// The forms in which a profile is reported.
#pragma once

#include "prof/report/metrics.h"

namespace cuweft::prof {

struct SummaryOptions {
  Metrics metrics; // Those to list.
  bool listsTimes = true, listsDeviceWork = false;
  bool listsAll = false; // Or else long lists are cut short.
};

std::string summaryOf(const Profile &profile, const SummaryOptions &options);
std::string jsonOf(const Profile &profile);
// In the Chrome trace format.
std::string traceOf(const Profile &profile);
// Of what traceOf() has written. Throws Error, with that name, for anything else.
Profile readTrace(const std::string &text, std::string_view name);
// One page, which needs no other file.
std::string htmlOf(const Profile &profile);

// The first two need Profile::launches for metrics.
std::string ncuCsvOf(const Profile &profile, const Metrics &metrics, bool isRaw);
std::string nvprofCsvOf(const Profile &profile, const SummaryOptions &options);
std::string nsysCsvOf(const Profile &profile, Span::Kind kind);

} // namespace cuweft::prof
