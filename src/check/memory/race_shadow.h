// Shadow memory for finding races: what each word remembers of its accesses.
#pragma once

#include "check/memory/zeroed.h"

#include <algorithm>
#include <array>

namespace cuweft::check {

inline constexpr unsigned kWordBytes = 4, kLineWords = 16, kLineBytes = 64;

struct Stamp {
  uint64_t thread, time;
};

// For each word of some memory: its last plain write and what that stored, and two of the reads and
// atomic updates since. The two are as far apart in the grid as any, so that a later write is
// hardly ever ordered after both and not after a third.
struct RaceShadow {
  // How consecutive lanes lie in a line.
  struct LaneLayout {
    bool operator==(const LaneLayout &) const = default;

    int8_t first;  // The lane for the line's first byte, even if the warp has no such lane.
    uint8_t shift; // A lane has two to the power of this in bytes.
  };
  // Some words of a line, each of which those lanes have touched all of.
  struct Span {
    uint16_t words;
    LaneLayout lanes;
  };

  // A segment is a span and the record of its warp's lane 0. It takes the place of its words' own
  // records, until the line is opened for an access that no segment can describe. A line has two
  // slots for the segments of writes, and then two for those of reads.
  struct Line {
    static constexpr unsigned kSlots = 4, kFirstRead = 2;

    static uint64_t inSlot(unsigned slot, uint64_t words) { return words << slot * kLineWords; }
    static uint64_t inAllSlots(uint64_t words) { return words * 0x0001000100010001; }
    uint16_t wordsOf(unsigned slot) const { return words >> slot * kLineWords; }

    uint64_t latest; // The record that has begun the segments. They are stale if it is.
    uint64_t opened; // The record of the last access that has opened it.
    // A launch's tag, and the words that several of its clusters have read and none has written.
    // In a kernel without fences or atomics, no further read of those can matter. This may be read
    // without the lock.
    uint64_t crowded;
    uint64_t words;
    std::array<LaneLayout, kSlots> lanes;
    std::array<uint64_t, kSlots> records;
  };

  explicit RaceShadow(uint64_t bytes);
  void clear();

  // What a write stores must be there before another core finds its record.
  bool haveOneLock(uint64_t offset, uint64_t other) const {
    return (offset ^ other) / kWordBytes >> lockShift == 0;
  }

  // Whether any word has ever been crowded.
  bool hasCrowds() { return std::atomic_ref(hasCrowds_).load(std::memory_order_relaxed); }
  void expectCrowds() { std::atomic_ref(hasCrowds_).store(true, std::memory_order_relaxed); }

  uint64_t words;     // In whole lines.
  unsigned lockShift; // Each lock covers two to the power of this in words.
  Zeroed<uint64_t> writes, firstReads, secondReads;
  Zeroed<Line> lines;
  Zeroed<uint8_t> values;
  // Without them, two cores that came to a word at the same moment could miss each other.
  Zeroed<uint64_t> locks;

private:
  bool hasCrowds_ = false;
};

// An access in 64 bits. From the top: a tag for the launch, the thread, the time, the site and a
// mask of the word's bytes. Each launch has its own widths, and time gets what is left.
// No mask at all says that consecutive threads, up to that one, have each touched a piece.
class RecordFormat {
public:
  static constexpr unsigned kTagShift = 56, kTags = 255, kMaskBits = kWordBytes;
  static constexpr uint64_t kWholeWord = (1U << kMaskBits) - 1;

  RecordFormat(uint64_t threads, uint64_t sites);

  uint64_t pack(uint64_t tag, Stamp stamp, uint32_t site) const {
    return tag << kTagShift | stamp.thread << threadShift_ |
           std::min(stamp.time, lastTime_) << timeShift_ | site << kMaskBits;
  }
  Stamp stampOf(uint64_t record) const {
    return {record << (64 - kTagShift) >> (64 - kTagShift + threadShift_),
            record >> timeShift_ & lastTime_};
  }
  uint32_t siteOf(uint64_t record) const {
    return (record & ((uint64_t{1} << timeShift_) - 1)) >> kMaskBits;
  }
  // The bits of a record that hold this time.
  uint64_t timeBits(uint64_t time = UINT64_MAX) const {
    return std::min(time, lastTime_) << timeShift_;
  }
  unsigned threadShift() const { return threadShift_; }
  // Whether the clock had run beyond what the field can hold.
  bool isTooLate(Stamp stamp) const { return stamp.time == lastTime_; }

private:
  unsigned timeShift_, threadShift_;
  uint64_t lastTime_;
};

} // namespace cuweft::check
