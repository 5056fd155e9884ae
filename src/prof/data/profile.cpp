#include "prof/data/profile.h"

#include <algorithm>

namespace cuweft::prof {
namespace {

// The records stay sorted. Returns the one that has the key of `record`, or null after adding it.
template <class Record>
Record *findOrInsert(std::vector<Record> &records, const Record &record, auto keyOf) {
  const auto place = std::ranges::lower_bound(records, keyOf(record), {}, keyOf);
  if (place != records.end() && keyOf(*place) == keyOf(record)) return &*place;
  records.insert(place, record);
  return nullptr;
}

} // namespace

Counters KernelProfile::counters() const {
  Counters total;
  for (const LineProfile &line : lines) total += line.counters;
  return total;
}

Bound KernelProfile::limit() const {
  return Bound(std::ranges::max_element(bounds.values) - bounds.values.begin());
}

void KernelProfile::add(const LineProfile &line) {
  if (LineProfile *known = findOrInsert(lines, line, [](auto &it) { return std::tie(it.line); })) {
    known->counters += line.counters;
    known->nanoseconds += line.nanoseconds;
  }
}

void KernelProfile::add(const AccessProfile &access) {
  AccessProfile *known =
      findOrInsert(accesses, access, [](auto &it) { return std::tie(it.line, it.kind); });
  if (!known) return;
  known->requests += access.requests;
  known->cost += access.cost;
  known->idealCost += access.idealCost;
  if (access.exampleCost <= known->exampleCost) return;
  known->exampleCost = access.exampleCost;
  known->example = access.example;
}

} // namespace cuweft::prof
