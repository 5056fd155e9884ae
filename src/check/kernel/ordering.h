// Happens-before among the threads of one grid.
//
// Each cluster has a clock that ticks when any of its threads synchronise, and an access is stamped
// with its thread and that time. Barriers then need only one number: all of the block's earlier
// stamps are ordered. Fences and atomics pass on knowledge through channels, one for each address.
// A channel records what was released into it, and a warp only which channels it has acquired and
// when, so a lock costs the same however many threads have held it.
//
// Where this is inexact it sees too much order, never too little: the lanes of a warp share what
// they have released and acquired.
#pragma once

#include "check/code/facts.h"
#include "check/memory/race_shadow.h"
#include "support/lanes.h"

#include <array>
#include <map>
#include <mutex>
#include <unordered_map>

namespace cuweft::check {

using abi::LaneMask;

// A thread's number in its grid is its cluster, its block's rank and its own, in fields of bits.
struct ThreadNumbering {
  static constexpr unsigned kWarpShift = 5;
  unsigned blockShift, clusterShift;

  uint64_t blockOf(uint64_t thread) const { return thread >> blockShift; }
  uint64_t clusterOf(uint64_t thread) const { return thread >> clusterShift; }
};

class Channel;

struct Knowledge {
  struct Acquired {
    Channel *channel;
    uint64_t version;
    bool isNarrow; // Only good for what the same cluster has released.
  };

  void add(Acquired acquired);
  void add(const Knowledge &other);

  std::vector<Acquired> channels;
  bool isBoundless = false; // Too much to list.
};

// The accesses that a release passes on.
struct Release {
  // Those of the threads whose numbers agree above the shift, before the time.
  struct Part {
    uint64_t thread, time;
    unsigned shift;
    bool isNarrow;

    uint64_t key() const { return thread >> shift << 6 | shift << 1 | isNarrow; }
  };

  void add(const Part &part);
  void add(const Release &other);

  std::vector<Part> parts;
  Knowledge known;
};

class Channel {
public:
  void publish(const Release &release, bool isArrival = false);
  // For a barrier. A thread that is slow to leave it learns nothing from those that have arrived
  // again.
  void endPhase();
  void acquireInto(Knowledge &knowledge, bool isNarrow) {
    acquireInto(knowledge, knowledge, isNarrow);
  }
  // Keeps the channel itself apart from what those who released into it had acquired.
  void acquireInto(Knowledge &direct, Knowledge &inherited, bool isNarrow);
  // Whether, by that version, a part with this key had been released after the time.
  bool covers(uint64_t key, uint64_t time, uint64_t version);

private:
  struct Entry {
    uint64_t time, version;
  };

  struct State {
    uint64_t version = 0;
    Knowledge inherited;
  };

  std::mutex mutex_;
  State latest_;
  std::optional<State> atPhaseEnd_;
  std::unordered_map<uint64_t, std::vector<Entry>> entries_;
};

// Those of one grid.
class Channels {
public:
  Channel &at(uint64_t address);
  Channel *find(uint64_t address);

private:
  std::mutex mutex_;
  std::unordered_map<uint64_t, Channel> channels_;
};

// The order as one cluster's threads see it. A warp is named by its number within the cluster.
class Ordering {
public:
  Ordering(ThreadNumbering numbering, unsigned blocks, Channels &channels, bool mayRelease);

  void start(uint64_t cluster);
  uint64_t now() const { return now_; }
  uint64_t firstThread() const { return firstThread_; }
  uint64_t threadOf(unsigned warp, unsigned lane) const { return firstThreadOf(warp) + lane; }
  // Added to an address in that space, gives its channel.
  uint64_t channelBase(abi::MemorySpace space) const {
    constexpr uint64_t kBeyondPointers = uint64_t{1} << 60;
    if (space != abi::MemorySpace::Shared) return 0;
    return kBeyondPointers |
           numbering_.clusterOf(firstThread_) * abi::kMaxClusterBlocks * abi::kSharedStride;
  }

  // All that the warp's block did before this time is in its past.
  uint64_t lastBarrierOf(unsigned warp) { return blockOf(warp).syncedAt; }
  // Whether nothing else is.
  bool hasOnlyBarriers(unsigned warp) { return !hasHistory_ && now_ == lastBarrierOf(warp); }

  // Whether the stamped access happens before what the thread does now. A strong access needs no
  // fence on its side, as it passes by the GPU's caches.
  bool precedes(Stamp earlier, uint64_t thread, bool isStrong) {
    if (earlier.thread == thread) return true;
    if (numbering_.blockOf(earlier.thread ^ thread) == 0 &&
        earlier.time < blockOf(warpOf(thread)).syncedAt)
      return true;
    return precedesOtherwise(earlier, thread, isStrong);
  }
  // Whether it would if the thread had run a fence after the tickets that its block has drawn.
  bool precedesByTicket(Stamp earlier, uint64_t thread);
  // Whether the thread has seen the result of strong accesses to this address.
  bool hasObserved(uint64_t thread, uint64_t address);

  // Whether some warp of the block has learnt of the access by other means than a barrier.
  bool isKnownIn(unsigned block, Stamp access, uint64_t address);

  void awaitProducts(unsigned warp) { productWaits_[warp].push_back(now_); }
  // Whether the thread follows any wait for the wgmma that has completed with this stamp.
  bool followsProduct(Stamp completion, uint64_t thread);

  void fenceProxy(unsigned warp);
  // Whether a proxy fence lies between the earlier access and what the thread does now.
  bool isFencedFor(Stamp earlier, uint64_t thread) const;

  // For where we no longer know. Returns true.
  bool assumeOrder() { return hasAssumedOrder_ = true; }
  bool hasAssumedOrder() const { return hasAssumedOrder_; }

  // Before any event of these lanes.
  void resume(unsigned warp, LaneMask lanes) {
    if (!warps_[warp].acquiring.empty()) finishAcquiring(warps_[warp], lanes);
  }
  void strongRead(unsigned warp, unsigned lane, uint64_t address, const SiteFacts &site);
  void strongWrite(unsigned warp, uint64_t address, bool isArrival);
  void endPhase(uint64_t address) { channels_.at(address).endPhase(); }
  // For an atomic that passes on the warp's releases and whose result is used. By such a ticket a
  // block learns that it is the last to finish.
  void drawTicket(unsigned warp, uint64_t address);
  void release(unsigned warp, LaneMask lanes, bool isNarrow);
  void acquire(unsigned warp, bool isNarrow);

  void syncLanes(unsigned warp, LaneMask lanes);
  void syncBlock(unsigned block);
  // For a barrier of some of a block's warps. The masks have a bit for each.
  void warpArrives(unsigned warp, Release &arrivals);
  void syncWarps(unsigned block, unsigned barrier, uint32_t waitingWarps, const Release &arrivals);
  void syncCluster();

private:
  // What a warp, or a block by its last barrier, has learnt and has released.
  struct Holder {
    void observe(uint64_t address);
    void learnFrom(const Holder &other);

    uint64_t syncedAt = 0; // The last time that all of its threads synchronised.
    Knowledge known;
    Release released;
    std::vector<uint64_t> observed; // Addresses that strong reads have read.
    bool hasObservedMore = false;
    Knowledge unfenced, unfencedInherited; // What those reads have seen, for a fence to acquire.
    std::optional<uint64_t> ticket;        // The address of the last.
  };
  struct Warp : Holder {
    struct Acquiring {
      uint64_t address;
      LaneMask lanes;
      bool acquires, isNarrow;
    };
    // Strong reads whose events have come, but which may not have been made yet.
    std::vector<Acquiring> acquiring;
    // For each pair of lanes, when the first last heard from the second. Empty until only some
    // synchronise.
    std::vector<std::array<uint64_t, abi::kWarpSize>> heardAt;
  };

  // Whether a channel, at a version, covers an access. The answer never changes.
  struct Question {
    Channel *channel;
    uint64_t version, thread, time;
    bool isNear;

    bool operator==(const Question &) const = default;
  };

  unsigned warpOf(uint64_t thread) const {
    return (thread - firstThread_) >> ThreadNumbering::kWarpShift;
  }
  uint64_t firstThreadOf(unsigned warp) const { return firstThread_ + warp * abi::kWarpSize; }
  unsigned warpsInBlock() const {
    return 1U << (numbering_.blockShift - ThreadNumbering::kWarpShift);
  }
  Holder &blockOf(unsigned warp) {
    return blocks_[warp >> (numbering_.blockShift - ThreadNumbering::kWarpShift)];
  }

  bool precedesOtherwise(Stamp earlier, uint64_t thread, bool isStrong);
  bool ask(const Question &question);
  bool covers(const Knowledge &knowledge, Stamp earlier);
  void acquireObserved(unsigned warp, Knowledge &into, bool isNarrow);
  void addPast(Release &release, unsigned warp, LaneMask lanes, bool isNarrow);
  void finishAcquiring(Warp &warp, LaneMask lanes);

  const ThreadNumbering numbering_;
  Channels &channels_;
  const bool mayRelease_; // Or else a read that does not acquire has nothing to see.
  uint64_t firstThread_ = 0, now_ = 0, clusterSyncedAt_ = 0;
  uint64_t fencedUntil_ = 0;       // Just after the last barrier that a proxy fence has followed.
  std::vector<uint64_t> fencedAt_; // By warp.
  std::map<unsigned, std::vector<uint64_t>> productWaits_; // By warp: their times.
  // Recent questions that followsProduct has answered with yes. A copy asks one for each word.
  std::array<std::tuple<uint64_t, uint64_t, uint64_t>, 16> followedProducts_{};
  std::vector<std::pair<Question, bool>> answers_; // The words of a tile ask the same few.
  bool hasAssumedOrder_ = false;
  bool hasHistory_ = false; // Whether any holder has more than its syncedAt.
  std::vector<Holder> blocks_;
  std::vector<Warp> warps_;
};

} // namespace cuweft::check
