#include "check/kernel/races.h"

#include "check/reporting.h"

#include <cstring>

namespace cuweft::check {

constexpr unsigned kWordBytes = Cells::kWordBytes;

Cells::Cells(uint64_t bytes)
    : words((bytes + kWordBytes - 1) / kWordBytes), writes(words), firstReads(words),
      secondReads(words), values(words * kWordBytes) {}

void Cells::clear() {
  // Reading leaves untouched pages without memory.
  for (Zeroed<uint64_t> *records : {&writes, &firstReads, &secondReads})
    for (uint64_t word = 0; word < words; ++word)
      if (records->get(word)) records->set(word, 0);
}

RecordFormat::RecordFormat(uint64_t threads, uint64_t sites)
    : timeShift_(kMaskBits + std::bit_width(sites)),
      threadShift_(std::max<int>(int(kTagShift) - int(std::bit_width(threads - 1)), timeShift_)),
      lastTime_((uint64_t{1} << (threadShift_ - timeShift_)) - 1) {}

// One access of one warp.
class RaceDetector::Pass {
public:
  Pass(RaceDetector &detector, Cells &cells, uint64_t tag, const WarpAccess &access)
      : detector_(detector), cells_(cells), access_(access),
        site_(detector.kernel_.sites[access.site]), format_(detector.format_),
        // Shared memory's cells also hold what earlier clusters left.
        scopeShift_(access.isShared
                        ? std::min(format_.threadShift() + detector.numbering_.clusterShift,
                                   RecordFormat::kTagShift)
                        : RecordFormat::kTagShift),
        firstRecord_(
            format_.pack(tag, {access.firstThread, detector.ordering_.now()}, access.site)) {}

  // Most words hold nothing, or what the same thread did, or what its block did before a barrier.
  // Those are told from the record's bits alone, with everything in registers.
  template <bool kIsPlainWrite> void run() {
    const unsigned bytes = site_.bytes, bytesInWord = std::min(bytes, kWordBytes),
                   threadShift = format_.threadShift();
    const uint64_t scope = uint64_t{1} << scopeShift_, thread = uint64_t{1} << threadShift;
    const uint64_t block = thread << detector_.numbering_.blockShift, timeBits = format_.timeBits();
    const uint64_t barrier =
        format_.timeBits(detector_.ordering_.lastBarrierOf(access_.firstThread));
    const uint64_t start = access_.start, firstRecord = firstRecord_;
    const auto *const words = access_.words;
    uint64_t *const writes = cells_.writes.data(), *const firstReads = cells_.firstReads.data();
    const auto load = [](uint64_t &record) {
      return std::atomic_ref(record).load(std::memory_order_relaxed);
    };
    const bool hasUpdates = detector_.kernel_.hasStrongWrites;

    for (const unsigned lane : cpu::Lanes{access_.lanes}) {
      const uint64_t first = words[0][lane] - start;
      const uint64_t record =
          firstRecord | lane * thread | ((1U << bytesInWord) - 1) << first % kWordBytes;
      const auto isStale = [&](uint64_t earlier) { return (earlier ^ record) >= scope; };
      const auto isPast = [&](uint64_t earlier) {
        return isStale(earlier) || (earlier ^ record) < thread ||
               ((earlier ^ record) < block && (earlier & timeBits) < barrier);
      };
      for (unsigned done = 0; done < bytes; done += kWordBytes) {
        const uint64_t offset = first + done, word = offset / kWordBytes;
        const uint64_t written = load(writes[word]), read = load(firstReads[word]);
        const bool isPlain =
            isPast(written) &&
            (isStale(read) || (isPast(read) && ((!kIsPlainWrite && !hasUpdates) ||
                                                isPast(cells_.secondReads.get(word)))));
        if constexpr (kIsPlainWrite) {
          const uint32_t value = words[1 + done / 8][lane] >> done % 8 * 8;
          if (!isPlain) compareWrite(offset, record, value, bytesInWord);
          remember(offset, value, bytesInWord);
          std::atomic_ref(writes[word]).store(widened(written, record), std::memory_order_release);
        } else if (isPlain) {
          std::atomic_ref(firstReads[word]).store(widened(read, record), std::memory_order_relaxed);
        } else {
          readOrUpdate(offset, record);
        }
      }
    }
  }

private:
  bool isCurrent(uint64_t record) const { return (record ^ firstRecord_) >> scopeShift_ == 0; }
  bool isOthers(uint64_t record, uint64_t own) const {
    return isCurrent(record) && (record ^ own) >> format_.threadShift() != 0;
  }
  static bool overlap(uint64_t a, uint64_t b) {
    return a & b & ((1U << RecordFormat::kMaskBits) - 1);
  }
  const SiteFacts &siteOf(uint64_t record) const {
    return detector_.kernel_.sites[format_.siteOf(record)];
  }

  bool precedes(uint64_t earlier, uint64_t own) const {
    const Stamp stamp = format_.stampOf(earlier);
    return detector_.ordering_.precedes(stamp, format_.stampOf(own).thread, site_.isStrong()) ||
           format_.isTooLate(stamp);
  }

  // Whether the two are meant to happen at once.
  bool areAtomic(uint64_t earlier, uint64_t own, uint64_t word) const {
    const SiteFacts &other = siteOf(earlier);
    if (!other.isStrong() || !site_.isStrong()) return false;
    if (other.isNarrow || site_.isNarrow)
      return detector_.numbering_.clusterOf(format_.stampOf(earlier ^ own).thread) == 0;
    const auto isPolledIn = [&](uint64_t record) {
      return isCurrent(record) && siteOf(record).isPoll;
    };
    return other.synchronises() || site_.synchronises() ||
           isPolledIn(cells_.firstReads.get(word)) || isPolledIn(cells_.secondReads.get(word));
  }

  bool conflicts(uint64_t earlier, uint64_t own, uint64_t offset) const {
    if (!isOthers(earlier, own) || !overlap(earlier, own)) return false;
    // A launch that runs beside this one may have taken the same tag.
    if (format_.siteOf(earlier) >= detector_.kernel_.sites.size()) return false;
    const SiteFacts &other = siteOf(earlier);
    if (!(other.writes() || site_.writes()) || areAtomic(earlier, own, offset / kWordBytes) ||
        precedes(earlier, own))
      return false;
    const uint64_t address = access_.start + offset;
    return !other.synchronises() || other.isNarrow || site_.isNarrow ||
           !detector_.ordering_.hasObserved(format_.stampOf(own).thread,
                                            access_.channelBase + address - address % other.bytes);
  }

  [[gnu::noinline]] void found(uint64_t earlier, uint64_t own, uint64_t offset,
                               bool storesSameValue) const {
    const SiteFacts &other = siteOf(earlier);
    if (isNew(Kind::Race, site_.place + storesSameValue, other.place + storesSameValue))
      detector_.races_.push_back({&site_, &other, format_.stampOf(own).thread,
                                  format_.stampOf(earlier).thread, offset, storesSameValue});
  }

  void compare(uint64_t earlier, uint64_t own, uint64_t offset) const {
    if (isOthers(earlier, own) && conflicts(earlier, own, offset))
      found(earlier, own, offset, false);
  }

  // Before the write's record, so that another core never sees that without its value.
  void remember(uint64_t offset, uint32_t value, unsigned bytes) const {
    uint8_t *stored = cells_.values.data() + offset;
    if (bytes == kWordBytes)
      std::memcpy(stored, &value, kWordBytes);
    else if (bytes == 2)
      std::memcpy(stored, &value, 2);
    else
      *stored = value;
  }

  [[gnu::noinline]] void compareWrite(uint64_t offset, uint64_t record, uint32_t value,
                                      unsigned bytes) const {
    const uint64_t word = offset / kWordBytes, earlier = cells_.writes.get(word);
    if (conflicts(earlier, record, offset))
      found(earlier, record, offset,
            std::memcmp(cells_.values.data() + offset, &value, bytes) == 0);
    const uint64_t first = cells_.firstReads.get(word);
    if (!isCurrent(first)) return;
    compare(first, record, offset);
    compare(cells_.secondReads.get(word), record, offset);
  }

  [[gnu::noinline]] void readOrUpdate(uint64_t offset, uint64_t record) {
    const uint64_t word = offset / kWordBytes, first = cells_.firstReads.get(word);
    if (isCurrent(first))
      joinReads(first, record, offset);
    else
      cells_.firstReads.set(word, record);
    compare(cells_.writes.get(word), record, offset);
  }

  void joinReads(uint64_t first, uint64_t record, uint64_t offset) {
    const uint64_t word = offset / kWordBytes, second = cells_.secondReads.get(word);
    if (detector_.kernel_.hasStrongWrites) {
      compare(first, record, offset);
      compare(second, record, offset);
    }
    const auto distanceOf = [&](uint64_t other) {
      return (other ^ first) >> format_.threadShift();
    };
    const auto isSuperseded = [&](uint64_t earlier) {
      return !isOthers(earlier, record) || (!site_.isStrong() && precedes(earlier, record));
    };
    if (isSuperseded(first))
      cells_.firstReads.set(word, widened(first, record));
    else if (isSuperseded(second) || distanceOf(record) > distanceOf(second))
      cells_.secondReads.set(word, widened(second, record));
  }

  // A thread that goes through a word byte by byte has touched all of them.
  static uint64_t widened(uint64_t earlier, uint64_t record) {
    return (earlier ^ record) >> RecordFormat::kMaskBits ? record : earlier | record;
  }

  RaceDetector &detector_;
  Cells &cells_;
  const WarpAccess access_;
  const SiteFacts &site_;
  const RecordFormat format_;
  const unsigned scopeShift_;
  const uint64_t firstRecord_;
};

std::span<const Race> RaceDetector::check(Cells &cells, uint64_t tag, const WarpAccess &access) {
  races_.clear();
  const SiteFacts &site = kernel_.sites[access.site];
  Pass pass(*this, cells, tag, access);
  if (site.kind == abi::EventKind::Store && !site.synchronises())
    pass.run<true>();
  else
    pass.run<false>();
  return races_;
}

} // namespace cuweft::check
