// Adds one site's accesses to a set. Most join the one before, or are in the set already.
#pragma once

#include "check/memory/byte_set.h"

#include <utility>

namespace cuweft::check {

class ByteSetFiller {
public:
  ByteSetFiller() = default;
  // The pattern is that of ByteSet::add.
  ByteSetFiller(ByteSet &set, uint64_t size, uint64_t pattern)
      : set_(&set), size_(size), pattern_(pattern) {}

  // A stretch that is in the set.
  Range known() const { return known_; }

  [[gnu::always_inline]] void add(Range range) {
    if (range.start <= pending_.end && pending_.start <= range.end) {
      pending_ = {std::min(range.start, pending_.start), std::max(range.end, pending_.end)};
      return;
    }
    set_->add(std::exchange(pending_, range), pattern_);
    if (--additionsUntilSurvey_ == 0) [[unlikely]]
      survey(range.start);
  }

  // Until then, the set may lack the last ranges.
  void flush() { set_->add(pending_, pattern_); }

private:
  static constexpr uint64_t kFewestAdditions = 64;

  [[gnu::noinline]] void survey(uint64_t offset) {
    const Range stretch = set_->stretchAround(offset, size_);
    if (!stretch.isEmpty()) known_ = stretch;
    // Each addition pays for reading one word.
    additionsUntilSurvey_ = kFewestAdditions + (stretch.end - stretch.start) / 64;
  }

  ByteSet *set_ = nullptr;
  uint64_t size_ = 0, pattern_ = 0, additionsUntilSurvey_ = kFewestAdditions;
  Range pending_, known_;
};

} // namespace cuweft::check
