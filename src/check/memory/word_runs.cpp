#include "check/memory/word_runs.h"

#include "support/vector_widths.h"

#include <cstring>

namespace cuweft::check {
namespace {

CUWEFT_FOR_EACH_VECTOR_WIDTH bool record(Cells &cells, const WordRun run, const Bounds bounds,
                                         bool isWrite, bool mindsReads) {
  uint64_t *const writes = cells.writes.data() + run.first;
  uint64_t *const firstReads = cells.firstReads.data() + run.first;
  const uint64_t *const secondReads = cells.secondReads.data() + run.first;
  uint64_t conflicts = 0, reads = 0;
#pragma clang loop interleave(disable)
  for (uint64_t i = 0; i < run.count; ++i) {
    const uint64_t own = run.recordOf(i);
    conflicts |=
        uint64_t{!bounds.isPast(writes[i], own)} | uint64_t{!bounds.isPast(firstReads[i], own)};
    reads |= uint64_t{!bounds.isStale(firstReads[i], own)};
  }
  if (reads && mindsReads)
#pragma clang loop interleave(disable)
    for (uint64_t i = 0; i < run.count; ++i)
      conflicts |= uint64_t{!bounds.isPast(secondReads[i], run.recordOf(i))};
  if (conflicts) return false;
  uint64_t *const records = isWrite ? writes : firstReads;
#pragma clang loop interleave(disable)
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

bool recordIfPast(Cells &cells, const WordRun &run, const Bounds &bounds, bool isWrite,
                  bool mindsReads) {
  return record(cells, run, bounds, isWrite, mindsReads);
}

void storeNarrowed(uint8_t *bytes, const uint64_t *values, uint64_t count, unsigned size) {
  narrow(bytes, values, count, size);
}

} // namespace cuweft::check
