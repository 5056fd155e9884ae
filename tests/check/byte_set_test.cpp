#include "check/memory/byte_set_filler.h"

#include <gtest/gtest.h>

#include <random>

using namespace cuweft::check;

namespace {

TEST(ByteSetFiller, SkipsOnlyWhatTheSetHas) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same ranges every run
  unsigned skipped = 0;
  for (const uint64_t size : {64, 100, 1000, 4096, 20001, 100000}) {
    ByteSet set(size);
    std::optional<WriteCombiner> combiner(std::in_place);
    ByteSetFiller fillers[] = {{set, *combiner, size, UINT64_MAX},
                               {set, *combiner, size, UINT64_MAX}};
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
    combiner.reset();
    for (uint64_t offset = 0; offset < size; ++offset)
      ASSERT_EQ(set.hasAll({offset, offset + 1}), expected[offset]) << offset << " of " << size;
  }
  EXPECT_GT(skipped, 1000U);
}

// Mixes long ranges, short ones and regular combs, so that runs are split and joined.
Ranges randomRanges(std::mt19937 &random, uint64_t size) {
  Ranges ranges;
  for (uint64_t at = random() % 700; at < size; at += random() % 1500) {
    const uint64_t length = 1 + random() % (random() % 2 ? 8 : 2000), teeth = length < 8 ? 200 : 1;
    for (uint64_t tooth = 0; tooth < teeth && at < size; ++tooth, at += 16 + (teeth == 1) * length)
      ranges.push_back({at, std::min(at + length, size)});
  }
  return ranges;
}

TEST(PackedBytes, AgreesWithListsOfRanges) {
  constexpr uint64_t kSize = 12000;
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): the same ranges every run
  ByteSet set(kSize);
  for (unsigned round = 0; round < 20; ++round) {
    const Ranges first = randomRanges(random, kSize), second = randomRanges(random, kSize);
    for (const Range range : first) set.add(range);
    PackedBytes packed = set.drain({first.front().start, first.back().end});
    ASSERT_EQ(set.find({0, kSize}, true), kSize);

    const Ranges left = without(first, second), common = without(first, left);
    ASSERT_EQ(packed.firstCommon(PackedBytes(second)), common.front().start);
    packed.remove(PackedBytes(second));
    for (uint64_t offset = 0; offset < kSize; ++offset) {
      const Ranges one{{offset, offset + 1}};
      ASSERT_EQ(PackedBytes(one).firstCommon(packed).has_value(), without(one, left).empty())
          << offset;
    }
    packed.remove(PackedBytes(left));
    EXPECT_TRUE(packed.isEmpty());
  }
}

} // namespace
