// Happens-before race detection with shadow memory, in the manner of FastTrack and ThreadSanitizer.
// Each word's shadow keeps the epoch (thread and time) of its last write and of two reads. A new
// access races with one of those if they overlap, one writes, and Ordering does not put it first.
// Barriers stand in for most vector clocks, as in BARRACUDA.
#include "check/kernel/races.h"

#include <cstring>
#include <utility>

namespace cuweft::check {

// One access of one warp.
class RaceDetector::Pass {
public:
  Pass(RaceDetector &detector, const Access &access, uint64_t start, const LineAccess &lines)
      : detector_(detector), shadow_(lines.shadow), access_(access), lines_(lines),
        site_(access.site), start_(start), format_(detector.format_), firstRecord_(lines.record),
        bounds_(lines.bounds) {}

  template <bool kIsPlainWrite> void run(LaneMask left) {
    const AccessPattern &pattern = access_.pattern;
    const uint64_t follows = pattern.follows & left;
    // Of the lanes that read or update one place together, the first and the last stand for all.
    if (site_.kind != abi::EventKind::Store) left &= ~(pattern.repeats & pattern.repeats >> 1);
    while (left) {
      const unsigned first = lowestLane(left);
      const unsigned count = 1 + std::countr_one(follows >> (first + 1));
      left &= ~uint64_t{0} << (first + count);
      // Those between `low` and `high` fill whole words.
      unsigned low = first, high = first + count;
      while (low < high && offsetOf(low) % kWordBytes) takeLane<kIsPlainWrite>(low++);
      while (high > low && (offsetOf(high - 1) + site_.bytes) % kWordBytes) --high;
      if (high - low >= kFewestInRun && (offsetOf(low) & (site_.bytes - 1)) == 0) {
        takeRun<kIsPlainWrite>(low, high);
        low = high;
      }
      while (low < first + count) takeLane<kIsPlainWrite>(low++);
    }
  }

  // Barriers do nothing for a read that takes another path to memory than a write does.
  void findUnseenWrites(Race::Cause cause) {
    const auto isUnseen = [&](uint64_t earlier, uint64_t own) {
      const SiteFacts &other = siteOf(earlier);
      if (!site_.writes())
        return other.writes() && (cause == Race::Cause::Stale || needsProxyFence(earlier, own));
      // The compiler may have made one such read of many. CUB knows which of its own are safe.
      return other.isNonCoherent && !other.isInCub && isOthers(earlier, own);
    };
    for (const unsigned lane : Lanes{access_.pattern.lanes})
      for (unsigned done = 0; done < site_.bytes; done += kWordBytes) {
        const uint64_t offset = offsetOf(lane) + done, word = offset / kWordBytes;
        const unsigned used =
            ((1U << std::min(site_.bytes, kWordBytes)) - 1) & site_.usedBytes >> done;
        const uint64_t own = firstRecord_ | lane * bounds_.thread | used << offset % kWordBytes;
        lines_.open(word);
        for (const uint64_t earlier : {shadow_.writes.get(word), shadow_.firstReads.get(word)})
          if (isCurrent(earlier) && format_.siteOf(earlier) < detector_.kernel_.sites.size() &&
              overlap(earlier & kWholeWord ? earlier : kWholeWord, own) && isUnseen(earlier, own) &&
              precedes(earlier, own))
            found(earlier, own, offset, false, cause);
      }
  }

private:
  static constexpr unsigned kFewestInRun = 4;
  static constexpr uint64_t kWholeWord = RecordFormat::kWholeWord;

  bool isShared() const { return access_.event.space == abi::MemorySpace::Shared; }
  uint64_t offsetOf(unsigned lane) const { return access_.pattern.addressOf(lane) - start_; }

  template <bool kIsPlainWrite> void takeRun(unsigned low, unsigned high) {
    const uint8_t shift = std::countr_zero(site_.bytes);
    for (uint64_t offset = offsetOf(low); low < high;) {
      const unsigned from = offset % kLineBytes,
                     to = std::min(kLineBytes, from + ((high - low) << shift)),
                     count = (to - from) >> shift;
      const RaceShadow::Span span{uint16_t((1U << to / kWordBytes) - (1U << from / kWordBytes)),
                                  {int8_t(low - (from >> shift)), shift}};
      if (!lines_.recordSpan(offset / kWordBytes, span)) {
        for (unsigned lane = low; lane < low + count; ++lane) takeLane<kIsPlainWrite>(lane);
        // Lane by lane, each word has kept only its last piece.
        if (kIsPlainWrite && site_.bytes < kWordBytes) lines_.overwrite(offset / kWordBytes, span);
      } else if (kIsPlainWrite) {
        rememberRun(offset, low, count);
      }
      low += count;
      offset += to - from;
    }
  }

  void rememberRun(uint64_t offset, unsigned first, unsigned lanes) const {
    const abi::Event::Row *values = access_.event.furtherWords();
    uint8_t *stored = shadow_.values.data() + offset;
    if (site_.bytes <= sizeof(uint64_t))
      return storeNarrowed(stored, &values[0][first], lanes, site_.bytes);
    for (unsigned lane = first; lane < first + lanes; ++lane)
      for (unsigned piece = 0; piece < site_.bytes / sizeof(uint64_t);
           ++piece, stored += sizeof(uint64_t))
        std::memcpy(stored, &values[piece][lane], sizeof(uint64_t));
  }

  template <bool kIsPlainWrite> [[gnu::always_inline]] void takeLane(unsigned lane) {
    const unsigned bytes = site_.bytes, bytesInWord = std::min(bytes, kWordBytes);
    const uint64_t first = offsetOf(lane);
    const uint64_t record =
        firstRecord_ | lane * bounds_.thread | ((1U << bytesInWord) - 1) << first % kWordBytes;
    const bool mindsReads = kIsPlainWrite || detector_.kernel_.hasStrongWrites;
    for (unsigned done = 0; done < bytes; done += kWordBytes) {
      const uint64_t offset = first + done, word = offset / kWordBytes;
      lines_.open(word);
      const uint64_t written = shadow_.writes.get(word), read = shadow_.firstReads.get(word);
      const bool isAfterWrite = bounds_.isPast(written, record);
      const bool isPlain =
          isAfterWrite &&
          (bounds_.isStale(read, record) ||
           (bounds_.isPast(read, record) &&
            (!mindsReads || bounds_.isPast(shadow_.secondReads.get(word), record))));
      if constexpr (kIsPlainWrite) {
        const uint32_t value = access_.event.furtherWords()[done / 8][lane] >> done % 8 * 8;
        if (!isPlain) compareWrite(offset, record, value, bytesInWord);
        remember(offset, value, bytesInWord);
        shadow_.writes.set(word, widened(written, record));
      } else if (isPlain) {
        shadow_.firstReads.set(word, widened(read, record));
      } else {
        if (isCurrent(read))
          joinReads(read, record, offset);
        else
          shadow_.firstReads.set(word, record);
        if (!isAfterWrite) compare(written, record, offset);
        if (bounds_.areCrowd(written, shadow_.firstReads.get(word), shadow_.secondReads.get(word),
                             record))
          noteCrowd(word, true);
      }
    }
  }

  bool isCurrent(uint64_t record) const { return !bounds_.isStale(record, firstRecord_); }
  bool isOthers(uint64_t record, uint64_t own) const {
    return isCurrent(record) && (record ^ own) >> format_.threadShift() != 0;
  }
  static bool overlap(uint64_t a, uint64_t b) { return a & b & kWholeWord; }
  const SiteFacts &siteOf(uint64_t record) const {
    return detector_.kernel_.sites[format_.siteOf(record)];
  }

  // Where several threads have each touched a piece of the word: the record of one that is in the
  // way, which is another thread's if any is.
  uint64_t pieceMet(uint64_t earlier, uint64_t own) const {
    if (earlier & kWholeWord || !isCurrent(earlier) ||
        format_.siteOf(earlier) >= detector_.kernel_.sites.size())
      return earlier;
    const unsigned bytes = std::clamp(siteOf(earlier).bytes, 1U, kWordBytes);
    for (uint64_t mask = kWholeWord ^ kWholeWord >> bytes; mask; mask >>= bytes) {
      if (overlap(mask, own) && isOthers(earlier, own)) return earlier | mask;
      earlier -= bounds_.thread;
    }
    return own;
  }

  bool precedes(uint64_t earlier, uint64_t own) const {
    const Stamp stamp = format_.stampOf(earlier);
    return detector_.ordering_.precedes(stamp, format_.stampOf(own).thread, site_.isStrong()) ||
           (format_.isTooLate(stamp) && detector_.ordering_.assumeOrder());
  }

  bool needsProxyFence(uint64_t earlier, uint64_t own) const {
    return !siteOf(earlier).usesAsyncProxy &&
           !detector_.ordering_.isFencedFor(format_.stampOf(earlier), format_.stampOf(own).thread);
  }

  // Whether the two are meant to happen at once.
  bool areAtomic(uint64_t earlier, uint64_t own, uint64_t word) const {
    const SiteFacts &other = siteOf(earlier);
    if (other.isFragment && site_.isFragment)
      return format_.stampOf(earlier ^ own).thread < abi::kWarpSize;
    if (other.isReplicated || site_.isReplicated)
      return detector_.numbering_.blockOf(format_.stampOf(earlier ^ own).thread) == 0;
    if (!other.isStrong() || !site_.isStrong()) return false;
    if (other.isNarrow || site_.isNarrow)
      return detector_.numbering_.clusterOf(format_.stampOf(earlier ^ own).thread) == 0;
    const auto isPolledIn = [&](uint64_t record) {
      return isCurrent(record) && siteOf(record).isPoll;
    };
    return other.synchronises() || site_.synchronises() ||
           isPolledIn(shadow_.firstReads.get(word)) || isPolledIn(shadow_.secondReads.get(word));
  }

  [[gnu::noinline]] bool conflicts(uint64_t earlier, uint64_t own, uint64_t offset) const {
    if (!isOthers(earlier, own) || !overlap(earlier, own)) return false;
    // A launch that runs beside this one may have taken the same tag.
    if (format_.siteOf(earlier) >= detector_.kernel_.sites.size()) return false;
    const SiteFacts &other = siteOf(earlier);
    if (!(other.writes() || site_.writes()) || areAtomic(earlier, own, offset / kWordBytes) ||
        precedes(earlier, own) ||
        (other.isOfWarpgroup &&
         detector_.ordering_.followsProduct(format_.stampOf(earlier), format_.stampOf(own).thread)))
      return false;
    const uint64_t address = start_ + offset;
    const uint64_t used =
        (other.usedPattern() & site_.usedPattern()) >> (address % 64 / kWordBytes * kWordBytes);
    if (!overlap(earlier & used, own)) return false;
    return !other.synchronises() || other.isNarrow || site_.isNarrow ||
           !detector_.ordering_.hasObserved(format_.stampOf(own).thread,
                                            detector_.ordering_.channelBase(access_.event.space) +
                                                address - address % other.bytes);
  }

  [[gnu::noinline]] void found(uint64_t earlier, uint64_t own, uint64_t offset,
                               bool storesSameValue,
                               Race::Cause cause = Race::Cause::Unordered) const {
    ++detector_.count_;
    Race race{
        &site_, &siteOf(earlier), format_.stampOf(own).thread, format_.stampOf(earlier).thread,
        offset, storesSameValue,  {detector_.ticket_},         cause};
    const ThreadNumbering numbering = detector_.numbering_;
    if (cause == Race::Cause::Unordered && !isShared() &&
        detector_.ordering_.precedesByTicket(format_.stampOf(earlier), race.thread))
      cause = race.cause = Race::Cause::Ticketed;
    // Which of two clusters has come first is chance.
    if (cause == Race::Cause::Unordered &&
        numbering.clusterOf(race.thread ^ race.earlierThread) != 0) {
      if (race.thread < race.earlierThread) {
        std::swap(race.site, race.earlierSite);
        std::swap(race.thread, race.earlierThread);
      }
      race.precedence.thread = race.thread + 1;
    }
    if (cause == Race::Cause::Stale && site_.writes()) {
      std::swap(race.site, race.earlierSite);
      std::swap(race.thread, race.earlierThread);
    }
    race.precedence.cluster = numbering.clusterOf(race.thread);
    if (detector_.grid_.isNew(Kind::Race, race.site->place + race.isNote(),
                              race.earlierSite->place + race.isNote(), race.precedence))
      detector_.races_.push_back(race);
  }

  void compare(uint64_t earlier, uint64_t own, uint64_t offset) const {
    const bool isSameSite = format_.siteOf(earlier ^ own) == 0;
    const bool mayOverlapItself =
        !site_.writes() || (site_.synchronises() && (isShared() || !site_.isNarrow));
    if (isSameSite && mayOverlapItself) return;
    earlier = pieceMet(earlier, own);
    if (isOthers(earlier, own) && conflicts(earlier, own, offset))
      found(earlier, own, offset, false);
  }

  void remember(uint64_t offset, uint32_t value, unsigned bytes) const {
    uint8_t *stored = shadow_.values.data() + offset;
    if (bytes == kWordBytes)
      std::memcpy(stored, &value, kWordBytes);
    else if (bytes == 2)
      std::memcpy(stored, &value, 2);
    else
      *stored = value;
  }

  [[gnu::noinline]] void compareWrite(uint64_t offset, uint64_t record, uint32_t value,
                                      unsigned bytes) const {
    const uint64_t word = offset / kWordBytes, earlier = pieceMet(shadow_.writes.get(word), record);
    if (conflicts(earlier, record, offset))
      found(earlier, record, offset,
            std::memcmp(shadow_.values.data() + offset, &value, bytes) == 0);
    const uint64_t first = shadow_.firstReads.get(word);
    if (!isCurrent(first)) return;
    noteCrowd(word, false);
    compare(first, record, offset);
    compare(shadow_.secondReads.get(word), record, offset);
  }

  [[gnu::always_inline]] void joinReads(uint64_t first, uint64_t record, uint64_t offset) {
    const uint64_t word = offset / kWordBytes, second = shadow_.secondReads.get(word);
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
      shadow_.firstReads.set(word, widened(first, record));
    else if (isSuperseded(second) || distanceOf(record) > distanceOf(second))
      shadow_.secondReads.set(word, widened(second, record));
  }

  void noteCrowd(uint64_t word, bool isCrowded) const {
    const unsigned bit = 1U << word % kLineWords;
    lines_.setCrowded(word, (lines_.crowdedIn(word) & ~bit) | (isCrowded ? bit : 0));
  }

  // A thread that goes through a word byte by byte has touched all of them.
  static uint64_t widened(uint64_t earlier, uint64_t record) {
    return (earlier ^ record) >> RecordFormat::kMaskBits ? record : earlier | record;
  }

  RaceDetector &detector_;
  RaceShadow &shadow_;
  const Access &access_;
  const LineAccess &lines_;
  const SiteFacts &site_;
  const uint64_t start_;
  const RecordFormat format_;
  const uint64_t firstRecord_;
  const Bounds bounds_;
};

// Shared memory's shadow also holds what earlier clusters left.
RaceDetector::RaceDetector(const GridChecker &grid, Ordering &ordering)
    : grid_(grid), kernel_(grid.kernel()), ticket_(grid.ticket()), numbering_(grid.numbering()),
      format_(grid.clusterCount() << numbering_.clusterShift, kernel_.sites.size()),
      ordering_(ordering),
      globalBounds_(
          boundsWithin(RecordFormat::kTagShift, !kernel_.mayRelease && !kernel_.hasStrongWrites)),
      sharedBounds_(boundsWithin(
          std::min(format_.threadShift() + numbering_.clusterShift, RecordFormat::kTagShift),
          false)) {}

Bounds RaceDetector::boundsWithin(unsigned scopeShift, bool hasCrowds) const {
  const uint64_t thread = uint64_t{1} << format_.threadShift();
  return {uint64_t{1} << scopeShift, thread << numbering_.blockShift, thread,
          hasCrowds ? thread << numbering_.clusterShift : UINT64_MAX, format_.timeBits()};
}

std::span<const Race> RaceDetector::checkLanes(const Access &access, const RaceTarget &target,
                                               const LineAccess &lines, LaneMask lanes) {
  races_.clear();
  Pass pass(*this, access, target.start, lines);
  if (target.mayBeStale) pass.findUnseenWrites(Race::Cause::Stale);
  if (access.site.usesAsyncProxy && !access.site.writes())
    pass.findUnseenWrites(Race::Cause::Unfenced);
  if (lines.isPlainWrite)
    pass.run<true>(lanes);
  else
    pass.run<false>(lanes);
  return races_;
}

} // namespace cuweft::check
