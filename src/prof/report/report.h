// The forms in which a profile is reported.
#pragma once

#include "prof/data/profile.h"

namespace cuweft::prof {

struct SummaryOptions {
  bool listsMetrics = false, listsDeviceWork = false;
};

std::string summaryOf(const Profile &profile, const SummaryOptions &options);
std::string jsonOf(const Profile &profile);
// In the Chrome trace format.
std::string traceOf(const Profile &profile);
// One page, which needs no other file.
std::string htmlOf(const Profile &profile);

} // namespace cuweft::prof
