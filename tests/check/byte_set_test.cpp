#include "check/memory/byte_set_filler.h"

#include <gtest/gtest.h>

#include <random>

using namespace cuweft::check;

namespace {

TEST(ByteSetFiller, SkipsOnlyWhatTheSetHas) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same ranges every run
  unsigned skipped = 0;
  for (const uint64_t size : {64, 100, 1000, 4096, 20001}) {
    ByteSet set(size);
    ByteSetFiller fillers[] = {{set, size, UINT64_MAX}, {set, size, UINT64_MAX}};
    std::vector<bool> expected(size);
    const uint64_t hole = random() % size;
    for (unsigned step = 0; step < 5000; ++step) {
      const uint64_t start = random() % size;
      const Range range{start, std::min(size, start + 1 + random() % 40)};
      ByteSetFiller &filler = fillers[random() % 2];
      const bool isKnown = filler.known().start <= range.start && range.end <= filler.known().end;
      if (range.contains(hole)) {
        ASSERT_FALSE(isKnown);
        continue;
      }
      std::fill(expected.begin() + range.start, expected.begin() + range.end, true);
      if (isKnown)
        ++skipped;
      else
        filler.add(range);
    }
    for (ByteSetFiller &filler : fillers) filler.flush();
    for (uint64_t offset = 0; offset < size; ++offset)
      ASSERT_EQ(set.hasAll({offset, offset + 1}), expected[offset]) << offset << " of " << size;
  }
  EXPECT_GT(skipped, 1000U);
}

} // namespace
