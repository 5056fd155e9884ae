// The metrics that can be asked for by name.
#pragma once

#include "prof/data/profile.h"

#include <functional>

namespace cuweft::prof {

struct NamedMetric {
  std::string_view name, unit;
  std::function<double(const KernelProfile &, const Counters &)> valueOf;
};
using Metrics = std::vector<NamedMetric>;

// The counters, and then those of the launch.
const Metrics &basicMetrics();
// Also what is estimated or derived, under Nsight Compute's and nvprof's names.
const Metrics &allMetrics();
// A name may lack its suffix, or be "all". Throws Error for one that is unknown.
Metrics findMetrics(const std::vector<std::string> &names);

} // namespace cuweft::prof
