#include "check/memory/word_runs.h"

#include "support/vector_widths.h"

#include <cstring>

namespace cuweft::check {
namespace {

CUWEFT_FOR_EACH_VECTOR_WIDTH bool record(RaceShadow &shadow, const WordRun &__restrict run,
                                         const Bounds &__restrict bounds, bool isWrite,
                                         bool mindsReads) {
  uint64_t *const writes = shadow.writes.data() + run.first;
  uint64_t *const firstReads = shadow.firstReads.data() + run.first;
  const uint64_t *const secondReads = shadow.secondReads.data() + run.first;
  uint64_t nearest = UINT64_MAX, nearestRead = UINT64_MAX;
#pragma clang loop interleave(disable) vectorize_predicate(enable)
  for (uint64_t i = 0; i < run.count; ++i) {
    const uint64_t own = run.recordOf(i);
    nearest = std::min(
        nearest, std::min(bounds.distance(writes[i], own), bounds.distance(firstReads[i], own)));
    nearestRead = std::min(nearestRead, firstReads[i] ^ own);
  }
  if (mindsReads && nearestRead < bounds.scope)
#pragma clang loop interleave(disable) vectorize_predicate(enable)
    for (uint64_t i = 0; i < run.count; ++i)
      nearest = std::min(nearest, bounds.distance(secondReads[i], run.recordOf(i)));
  if (nearest < bounds.scope) return false;
  uint64_t *const records = isWrite ? writes : firstReads;
#pragma clang loop interleave(disable) vectorize_predicate(enable)
  for (uint64_t i = 0; i < run.count; ++i) records[i] = run.recordOf(i);
  return true;
}

CUWEFT_FOR_EACH_VECTOR_WIDTH void narrow(uint8_t *__restrict bytes, const uint64_t *values,
                                         uint64_t count, unsigned size) {
  const auto copy = [&]<class T>(T) {
#pragma clang loop interleave(disable)
    for (uint64_t i = 0; i < count; ++i) {
      const T value = values[i];
      std::memcpy(bytes + i * sizeof value, &value, sizeof value);
    }
  };
  if (size == 4) return copy(uint32_t{});
  if (size == 8) return copy(uint64_t{});
  if (size == 2) return copy(uint16_t{});
  copy(uint8_t{});
}

} // namespace

bool recordIfPast(RaceShadow &shadow, const WordRun &run, const Bounds &bounds, bool isWrite,
                  bool mindsReads) {
  return record(shadow, run, bounds, isWrite, mindsReads);
}

void storeNarrowed(uint8_t *bytes, const uint64_t *values, uint64_t count, unsigned size) {
  narrow(bytes, values, count, size);
}

} // namespace cuweft::check
