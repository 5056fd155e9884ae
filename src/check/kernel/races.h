// Finds races among the threads of one grid, by remembering who last touched each word.
#pragma once

#include "check/kernel/ordering.h"
#include "check/kernel/spread.h"

#include <span>

namespace cuweft::check {

// For each word of some memory: its last plain write and what that stored, and two of the reads and
// atomic updates since. The two are as far apart in the grid as any, so that a later write is
// hardly ever ordered after both and not after a third.
struct Cells {
  static constexpr unsigned kWordBytes = 4, kLockWords = 1024;

  explicit Cells(uint64_t bytes);
  void clear();

  uint64_t words;
  Zeroed<uint64_t> writes, firstReads, secondReads;
  Zeroed<uint8_t> values;
  // Without them, two cores that came to a word at the same moment could miss each other.
  Zeroed<uint8_t> locks;
};

// An access in 64 bits. From the top: a tag for the launch, the thread, the time, the site and a
// mask of the word's bytes. Each launch has its own widths, and time gets what is left.
class RecordFormat {
public:
  static constexpr unsigned kTagShift = 56, kTags = 255, kMaskBits = Cells::kWordBytes;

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

struct Race {
  const SiteFacts *site, *earlierSite;
  uint64_t thread, earlierThread;
  uint64_t offset;
  bool storesSameValue;
  Rank rank;
};

// One warp's access to one piece of memory.
struct WarpAccess {
  const abi::Event &event;
  const Spread &spread;
  uint64_t firstThread; // That of lane 0.
  uint64_t start;       // The address of the first cell.
  uint64_t channelBase; // Added to an address, gives its channel.
  bool isShared;
};

// For one cluster at a time.
class RaceDetector {
public:
  RaceDetector(const KernelFacts &kernel, uint64_t ticket, ThreadNumbering numbering, RecordFormat format,
               Ordering &ordering)
      : kernel_(kernel), ticket_(ticket), numbering_(numbering), format_(format), ordering_(ordering) {}

  // Returns the races that are new. They last until the next call.
  std::span<const Race> check(Cells &cells, uint64_t tag, const WarpAccess &access);

private:
  class Pass;

  const KernelFacts &kernel_;
  const uint64_t ticket_;
  const ThreadNumbering numbering_;
  const RecordFormat format_;
  Ordering &ordering_;
  std::vector<Race> races_;
};

} // namespace cuweft::check
