// Sets of offsets into a piece of memory.
#pragma once

#include "check/base/range.h"

#include <atomic>
#include <cstdlib>
#include <memory>

namespace cuweft::check {

// Zeroed words, which take up memory only once they are touched.
template <class T> class Zeroed {
public:
  Zeroed() = default;
  explicit Zeroed(size_t count) : words_(static_cast<T *>(std::calloc(count + 1, sizeof(T)))) {
    if (!words_) outOfMemory();
  }

  explicit operator bool() const { return bool(words_); }
  // Other threads may use the same word.
  T get(size_t index) const { return at(index).load(std::memory_order_acquire); }
  void set(size_t index, T value) { at(index).store(value, std::memory_order_release); }
  std::atomic_ref<T> at(size_t index) const { return std::atomic_ref(words_.get()[index]); }
  T *data() const { return words_.get(); }

private:
  struct Free {
    void operator()(T *words) const { std::free(words); }
  };
  [[noreturn]] static void outOfMemory();

  std::unique_ptr<T, Free> words_;
};

[[noreturn]] void exitForLackOfMemory();
template <class T> void Zeroed<T>::outOfMemory() { exitForLackOfMemory(); }

// One bit for each byte. Any thread may add to it.
class ByteSet {
public:
  ByteSet() = default;
  explicit ByteSet(uint64_t bytes) : words_(bytes / 64 + 1) {}

  // Of each 64 bytes, only those in the pattern.
  [[gnu::always_inline]] void add(Range range, uint64_t pattern = ~uint64_t{0}) {
    forEachWord(range, [&](uint64_t index, uint64_t bits) {
      bits &= pattern;
      const uint64_t present = words_.get(index);
      if ((present & bits) == bits) return;
      // A full word has whatever others may have added meanwhile.
      if ((present | bits) == ~uint64_t{0})
        words_.set(index, ~uint64_t{0});
      else
        words_.at(index).fetch_or(bits, std::memory_order_release);
    });
  }
  // For a set that only this thread uses.
  void addAlone(Range range) {
    forEachWord(range, [&](uint64_t index, uint64_t bits) { words_.data()[index] |= bits; });
  }
  void removeAlone(Range range) {
    forEachWord(range, [&](uint64_t index, uint64_t bits) { words_.data()[index] &= ~bits; });
  }

  bool hasAll(Range range) const {
    uint64_t missing = 0;
    forEachWord(range,
                [&](uint64_t index, uint64_t bits) { missing |= bits & ~words_.get(index); });
    return !missing;
  }
  // The first offset in the range that is in the set, or that is not. The range's end if none is.
  uint64_t find(Range range, bool isMember) const;
  Ranges rangesWithin(Range range) const;
  // Some members that surround the offset without a gap, if any do. None is at `size` or beyond.
  Range stretchAround(uint64_t offset, uint64_t size) const;

private:
  [[gnu::always_inline]] static void forEachWord(Range range, auto visit) {
    if (range.isEmpty()) return;
    const uint64_t last = (range.end - 1) / 64;
    uint64_t bits = ~uint64_t{0} << range.start % 64;
    for (uint64_t index = range.start / 64; index < last; ++index, bits = ~uint64_t{0})
      visit(index, bits);
    visit(last, bits & ~uint64_t{0} >> (63 - (range.end - 1) % 64));
  }

  Zeroed<uint64_t> words_;
};

} // namespace cuweft::check
