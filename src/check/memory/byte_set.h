// Sets of offsets into a piece of memory.
#pragma once

#include "check/memory/packed_bytes.h"
#include "check/memory/zeroed.h"

namespace cuweft::check {

// One bit for each byte. Any thread may add to it.
class ByteSet {
public:
  ByteSet() = default;
  explicit ByteSet(uint64_t bytes) : words_(bytes / 64 + PackedBytes::kChunkWords) {}

  // Calls visit(index, bits) for each word of a set that the range meets.
  [[gnu::always_inline]] static void forEachWord(Range range, const auto &visit) {
    if (range.isEmpty()) return;
    const uint64_t last = (range.end - 1) / 64;
    uint64_t bits = UINT64_MAX << range.start % 64;
    for (uint64_t index = range.start / 64; index < last; ++index, bits = UINT64_MAX)
      visit(index, bits);
    visit(last, bits & UINT64_MAX >> (63 - (range.end - 1) % 64));
  }

  [[gnu::always_inline]] static void addToWord(uint64_t &word, uint64_t bits) {
    const std::atomic_ref shared(word);
    const uint64_t present = bits == UINT64_MAX ? 0 : shared.load(std::memory_order_acquire);
    if ((present & bits) == bits) return;
    // A full word has whatever others may have added meanwhile.
    if ((present | bits) == UINT64_MAX)
      shared.store(UINT64_MAX, std::memory_order_release);
    else
      shared.fetch_or(bits, std::memory_order_release);
  }

  // Of each 64 bytes, only those in the pattern.
  [[gnu::always_inline]] void add(Range range, uint64_t pattern = UINT64_MAX) {
    forEachWord(range,
                [&](uint64_t index, uint64_t bits) { addToWord(word(index), bits & pattern); });
  }
  // For a set that only this thread uses.
  void addAlone(Range range) {
    forEachWord(range, [&](uint64_t index, uint64_t bits) { word(index) |= bits; });
  }
  void removeAlone(Range range) {
    forEachWord(range, [&](uint64_t index, uint64_t bits) { word(index) &= ~bits; });
  }
  uint64_t &word(uint64_t index) const { return words_.data()[index]; }
  // Leaves the set empty, given a range that holds all of it.
  PackedBytes drain(Range hull);

  bool hasAll(Range range) const {
    uint64_t missing = 0;
    forEachWord(range,
                [&](uint64_t index, uint64_t bits) { missing |= bits & ~words_.get(index); });
    return !missing;
  }
  // The first offset in the range that is in the set, or that is not. The range's end if none is.
  uint64_t find(Range range, bool isMember) const;
  Ranges rangesWithin(Range range) const;
  // The members that surround the offset without a gap. None is at `size` or beyond.
  Range stretchAround(uint64_t offset, uint64_t size) const;

private:
  Zeroed<uint64_t> words_;
};

} // namespace cuweft::check
