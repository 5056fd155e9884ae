// What every form of the report derives from a profile.
#pragma once

#include "cpu/base/device_model.h"
#include "prof/data/profile.h"
#include "support/demangle.h"

namespace cuweft::prof {

std::string nameOf(const Span &span);

// "file.cu:12", or "PTX line 12".
std::string placeOf(const SourceLine &line);
// "global load", and so on.
std::string describe(AccessProfile::Kind kind);

cpu::Occupancy occupancyOf(const LaunchShape &shape);
uint64_t floatOperationsOf(const Counters &counters);

inline double ratio(uint64_t part, uint64_t whole) {
  return whole ? double(part) / double(whole) : 0;
}
// A whole number in full, and any other with two decimals.
std::string numberText(double value);

// The spans of one name.
struct Statistics {
  std::string name;
  uint64_t count = 0, total = 0, least = ~uint64_t{0}, most = 0, bytes = 0;
  double median = 0, deviation = 0;
};
// The longest in all comes first.
std::vector<Statistics> statisticsOf(const Profile &profile, Span::Kind kind);

struct Advice {
  SourceLine line; // Number 0 stands for the whole launch.
  std::string text;
};
std::vector<Advice> adviceFor(const KernelProfile &kernel);

} // namespace cuweft::prof
