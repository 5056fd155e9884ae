// Adds a worker's accesses to sets that all workers share, with few locked instructions.
#pragma once

#include "check/memory/byte_set.h"

#include <utility>

namespace cuweft::check {

// Holds back the additions to a word of any set, in the hope of more.
class WriteCombiner {
public:
  WriteCombiner() = default;
  WriteCombiner(const WriteCombiner &) = delete;
  ~WriteCombiner() {
    if (entries_) std::ranges::for_each(*entries_, &Entry::writeBack);
  }

  // Calls fill(add), which may call add(word, bits).
  [[gnu::always_inline]] void combine(const auto &fill) {
    if (!entries_) [[unlikely]]
      entries_ = std::make_unique<Entries>();
    fill([entries = entries_->data()](uint64_t &word, uint64_t bits) {
      if (!(bits & ~std::atomic_ref(word).load(std::memory_order_relaxed))) return;
      Entry &entry = entries[slotOf(word)];
      if (entry.word != &word) {
        entry.writeBack();
        entry = {&word, 0};
      }
      entry.bits |= bits;
      if (entry.bits == UINT64_MAX) entry.writeBack();
    });
  }

  void writeBack(const uint64_t &word) {
    if (entries_) (*entries_)[slotOf(word)].writeBack();
  }

private:
  static constexpr unsigned kSlotBits = 9;

  struct Entry {
    [[gnu::always_inline]] void writeBack() {
      if (bits) ByteSet::addToWord(*word, std::exchange(bits, 0));
    }

    uint64_t *word, bits;
  };
  using Entries = std::array<Entry, 1 << kSlotBits>;

  // Rows are often a power of two apart.
  static size_t slotOf(const uint64_t &word) {
    return reinterpret_cast<uint64_t>(&word) * (0x9e3779b97f4a7c15 / sizeof word) >>
           (64 - kSlotBits);
  }

  std::unique_ptr<Entries> entries_;
};

// Adds one site's accesses. Most join the one before, or are in the set already.
class ByteSetFiller {
public:
  ByteSetFiller() = default;
  // The pattern is that of ByteSet::add.
  ByteSetFiller(ByteSet &set, WriteCombiner &combiner, uint64_t size, uint64_t pattern)
      : set_(&set), combiner_(&combiner), size_(size), pattern_(pattern) {}

  // A stretch that is in the set, or will be.
  Range known() const { return known_; }

  [[gnu::always_inline]] void add(Range range) {
    if (range.start <= pending_.end && pending_.start <= range.end) {
      if (pending_.contains(range)) count(range.start);
      pending_ = {std::min(range.start, pending_.start), std::max(range.end, pending_.end)};
      return;
    }
    flush();
    pending_ = range;
    count(range.start);
  }

  // Calls fill(add), which calls add(index, bits) for scattered words. The offset is among them.
  [[gnu::always_inline]] void addWords(uint64_t offset, const auto &fill) {
    combiner_->combine([&, words = &set_->word(0), pattern = pattern_](const auto &add) {
      fill([&](uint64_t index, uint64_t bits) { add(words[index], bits & pattern); });
    });
    count(offset);
  }

  // Until then, and until the combiner has gone, the set may lack the last additions.
  [[gnu::always_inline]] void flush() {
    ByteSet::forEachWord(pending_, [&](uint64_t index, uint64_t bits) {
      uint64_t &word = set_->word(index);
      bits &= pattern_;
      if (bits == UINT64_MAX)
        ByteSet::addToWord(word, bits);
      else
        combiner_->combine([&](const auto &add) { add(word, bits); });
    });
  }

private:
  static constexpr uint64_t kFewestAdditions = 64;

  void count(uint64_t offset) {
    if (--additionsUntilSurvey_ == 0) [[unlikely]]
      survey(offset);
  }

  [[gnu::noinline]] void survey(uint64_t offset) {
    if (pending_.contains(offset)) known_ = pending_;
    combiner_->writeBack(set_->word(offset / 64));
    const Range stretch = set_->stretchAround(offset, size_);
    if (stretch.size() > known_.size() || (!stretch.isEmpty() && !known_.contains(offset)))
      known_ = stretch;
    // Each addition pays for reading one word.
    additionsUntilSurvey_ = kFewestAdditions + stretch.size() / 64;
  }

  ByteSet *set_ = nullptr;
  WriteCombiner *combiner_ = nullptr;
  uint64_t size_ = 0, pattern_ = 0, additionsUntilSurvey_ = kFewestAdditions;
  Range pending_, known_;
};

} // namespace cuweft::check
