#include "check/kernel/ordering.h"

#include <span>
#include <utility>

namespace cuweft::check {
namespace {

using abi::kWarpSize;

constexpr unsigned kWarpShift = ThreadNumbering::kWarpShift;
constexpr size_t kMostChannels = 64, kMostObserved = 64, kRememberedAnswers = 1024;

} // namespace

void Knowledge::add(Acquired acquired) {
  if (isBoundless) return;
  for (Acquired &known : channels)
    if (known.channel == acquired.channel && known.isNarrow == acquired.isNarrow) {
      known.version = std::max(known.version, acquired.version);
      return;
    }
  channels.push_back(acquired);
  isBoundless = channels.size() > kMostChannels;
}

void Knowledge::add(const Knowledge &other) {
  isBoundless |= other.isBoundless;
  for (const Acquired &acquired : other.channels) add(acquired);
}

void Release::add(const Part &part) {
  const auto same = std::ranges::find(parts, part.key(), &Part::key);
  if (same != parts.end())
    same->time = std::max(same->time, part.time);
  else if (part.time)
    parts.push_back(part);
}

void Release::add(const Release &other) {
  for (const Part &part : other.parts) add(part);
  known.add(other.known);
}

void Channel::publish(const Release &release, bool isArrival) {
  const std::scoped_lock lock(mutex_);
  ++latest_.version;
  for (const Release::Part &part : release.parts) {
    std::vector<Entry> &entries = entries_[part.key()];
    if (entries.empty() || entries.back().time < part.time)
      entries.push_back({part.time, latest_.version});
  }
  latest_.inherited.add(release.known);
  if (!isArrival) atPhaseEnd_.reset(); // The address has been put to another use.
}

void Channel::endPhase() {
  const std::scoped_lock lock(mutex_);
  atPhaseEnd_ = latest_;
}

void Channel::acquireInto(Knowledge &direct, Knowledge &inherited, bool isNarrow) {
  const std::scoped_lock lock(mutex_);
  const State &state = atPhaseEnd_ ? *atPhaseEnd_ : latest_;
  direct.add({this, state.version, isNarrow});
  inherited.add(state.inherited);
}

bool Channel::covers(uint64_t key, uint64_t time, uint64_t version) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return false;
  const auto later = std::ranges::upper_bound(found->second, time, {}, &Entry::time);
  return later != found->second.end() && later->version <= version;
}

Channel &Channels::at(uint64_t address) {
  const std::scoped_lock lock(mutex_);
  return channels_[address];
}

Channel *Channels::find(uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const auto found = channels_.find(address);
  return found == channels_.end() ? nullptr : &found->second;
}

void Ordering::Holder::observe(uint64_t address) {
  if (hasObservedMore || std::ranges::count(observed, address)) return;
  observed.push_back(address);
  hasObservedMore = observed.size() > kMostObserved;
}

void Ordering::Holder::learnFrom(const Holder &other) {
  known.add(other.known);
  unfenced.add(other.unfenced);
  unfencedInherited.add(other.unfencedInherited);
  released.add(other.released);
  if (other.ticket) ticket = other.ticket;
  hasObservedMore |= other.hasObservedMore;
  for (const uint64_t address : other.observed) observe(address);
}

Ordering::Ordering(ThreadNumbering numbering, unsigned blocks, Channels &channels, bool mayRelease)
    : numbering_(numbering), channels_(channels), mayRelease_(mayRelease),
      fencedAt_(blocks * warpsInBlock()), blocks_(blocks), warps_(blocks * warpsInBlock()) {}

void Ordering::start(uint64_t cluster) {
  firstThread_ = cluster << numbering_.clusterShift;
  now_ = clusterSyncedAt_ = 0;
  productWaits_.clear();
  if (std::exchange(fencedUntil_, 0)) std::ranges::fill(fencedAt_, 0);
  if (std::exchange(hasHistory_, false)) {
    std::ranges::fill(blocks_, Holder());
    std::ranges::fill(warps_, Warp());
  }
  for (Holder &block : blocks_) block.syncedAt = 0;
  for (Warp &warp : warps_) warp.syncedAt = 0;
}

bool Ordering::precedesOtherwise(Stamp earlier, uint64_t thread, bool isStrong) {
  const unsigned index = warpOf(thread);
  const Warp &warp = warps_[index];
  const uint64_t distance = earlier.thread ^ thread;
  if (numbering_.clusterOf(distance) == 0 && earlier.time < clusterSyncedAt_) return true;
  if (distance < kWarpSize &&
      (earlier.time < warp.syncedAt ||
       (!warp.heardAt.empty() &&
        earlier.time < warp.heardAt[thread % kWarpSize][earlier.thread % kWarpSize])))
    return true;
  if (!hasHistory_) return false;
  if (covers(warp.known, earlier) || covers(blockOf(index).known, earlier)) return true;
  Knowledge unfenced;
  if (isStrong) acquireObserved(index, unfenced, false);
  return covers(unfenced, earlier);
}

bool Ordering::precedesByTicket(Stamp earlier, uint64_t thread) {
  Knowledge unfenced;
  for (const auto &ticket : {warps_[warpOf(thread)].ticket, blockOf(warpOf(thread)).ticket})
    if (Channel *channel = ticket ? channels_.find(*ticket) : nullptr)
      channel->acquireInto(unfenced, false);
  return covers(unfenced, earlier);
}

bool Ordering::ask(const Question &question) {
  const auto &[channel, version, thread, time, isNear] = question;
  if (answers_.empty()) answers_.resize(kRememberedAnswers);
  const uint64_t hash = reinterpret_cast<uint64_t>(channel) / 16 + 7 * thread + 61 * time;
  auto &[asked, isCovered] = answers_[hash % kRememberedAnswers];
  if (asked == question) return isCovered;
  asked = question;
  isCovered = false;
  for (const unsigned shift : {numbering_.blockShift, kWarpShift, 0U, numbering_.clusterShift})
    for (int narrow = 0; narrow <= int(isNear) && !isCovered; ++narrow)
      isCovered =
          channel->covers(Release::Part{thread, 0, shift, bool(narrow)}.key(), time, version);
  return isCovered;
}

bool Ordering::covers(const Knowledge &knowledge, Stamp earlier) {
  const bool isNear = numbering_.clusterOf(earlier.thread ^ firstThread_) == 0;
  for (const auto &[channel, version, isNarrow] : knowledge.channels)
    if ((isNear || !isNarrow) && ask({channel, version, earlier.thread, earlier.time, isNear}))
      return true;
  return knowledge.isBoundless && assumeOrder();
}

bool Ordering::hasObserved(uint64_t thread, uint64_t address) {
  const auto has = [&](const Holder &holder) {
    return std::ranges::count(holder.observed, address) > 0 ||
           (holder.hasObservedMore && assumeOrder());
  };
  return has(warps_[warpOf(thread)]) || has(blockOf(warpOf(thread)));
}

bool Ordering::isKnownIn(unsigned block, Stamp access, uint64_t address) {
  for (unsigned warp = block * warpsInBlock(); warp < (block + 1) * warpsInBlock(); ++warp) {
    finishAcquiring(warps_[warp], abi::kAllLanes);
    if (hasObserved(firstThreadOf(warp), address) || covers(warps_[warp].known, access))
      return true;
  }
  return covers(blocks_[block].known, access);
}

bool Ordering::followsProduct(Stamp completion, uint64_t thread) {
  const unsigned group = warpOf(completion.thread) / abi::kWarpgroupWarps;
  auto &known = followedProducts_[(group + 4 * completion.time) % followedProducts_.size()];
  const std::tuple question(uint64_t{group} + 1, completion.time, thread);
  if (known == question) return true;
  bool isAwaited = false;
  for (unsigned member = 0; member < abi::kWarpgroupWarps; ++member) {
    const unsigned warp = group * abi::kWarpgroupWarps + member;
    const std::vector<uint64_t> &waits = productWaits_[warp];
    const auto wait = std::ranges::lower_bound(waits, completion.time);
    if (wait == waits.end()) continue;
    isAwaited = true;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      if (precedes({firstThreadOf(warp) + lane, *wait}, thread, false))
        return known = question, true;
  }
  // Otherwise the use of its result has completed it.
  return !isAwaited;
}

void Ordering::fenceProxy(unsigned warp) {
  fencedAt_[warp] = ++now_;
  fencedUntil_ = std::max(fencedUntil_, blockOf(warp).syncedAt + 1);
}

bool Ordering::isFencedFor(Stamp earlier, uint64_t thread) const {
  return numbering_.clusterOf(earlier.thread ^ thread) != 0 || earlier.time + 1 < fencedUntil_ ||
         earlier.time < std::max(fencedAt_[warpOf(earlier.thread)], fencedAt_[warpOf(thread)]);
}

void Ordering::strongRead(unsigned warp, unsigned lane, uint64_t address, const SiteFacts &site) {
  hasHistory_ = true;
  warps_[warp].observe(address);
  if (!site.acquires() && (!mayRelease_ || warps_[warp].hasObservedMore)) return;
  auto &acquiring = warps_[warp].acquiring;
  if (acquiring.empty() || acquiring.back().address != address ||
      acquiring.back().acquires != site.acquires() || acquiring.back().isNarrow != site.isNarrow)
    acquiring.push_back({address, 0, site.acquires(), site.isNarrow});
  acquiring.back().lanes |= laneBit(lane);
}

void Ordering::finishAcquiring(Warp &warp, LaneMask lanes) {
  for (Warp::Acquiring &read : warp.acquiring) {
    if (Channel *channel = read.lanes & lanes ? channels_.find(read.address) : nullptr) {
      if (read.acquires) channel->acquireInto(warp.known, read.isNarrow);
      channel->acquireInto(warp.unfenced, warp.unfencedInherited, false);
    }
    read.lanes &= ~lanes;
  }
  std::erase_if(warp.acquiring, [](const Warp::Acquiring &read) { return !read.lanes; });
}

void Ordering::strongWrite(unsigned warp, uint64_t address, bool isArrival) {
  for (const Release *release : {&warps_[warp].released, &blockOf(warp).released})
    if (!release->parts.empty()) channels_.at(address).publish(*release, isArrival);
}

void Ordering::drawTicket(unsigned warp, uint64_t address) {
  if (!warps_[warp].released.parts.empty() || !blockOf(warp).released.parts.empty())
    warps_[warp].ticket = address;
}

// Adds all that happens before these lanes' present.
void Ordering::addPast(Release &release, unsigned index, LaneMask lanes, bool isNarrow) {
  hasHistory_ = true;
  const Warp &warp = warps_[index];
  const uint64_t first = firstThreadOf(index);
  ++now_;
  release.add({first, clusterSyncedAt_, numbering_.clusterShift, isNarrow});
  release.add({first, blockOf(index).syncedAt, numbering_.blockShift, isNarrow});
  release.add({first, lanes == abi::kAllLanes ? now_ : warp.syncedAt, kWarpShift, isNarrow});
  release.known.add(warp.known);
  release.known.add(blockOf(index).known);
  if (lanes == abi::kAllLanes) return;
  for (const unsigned lane : Lanes{lanes}) {
    release.add({first + lane, now_, 0, isNarrow});
    for (unsigned other = 0; other < warp.heardAt.size(); ++other)
      release.add({first + other, warp.heardAt[lane][other], 0, isNarrow});
  }
}

void Ordering::release(unsigned warp, LaneMask lanes, bool isNarrow) {
  addPast(warps_[warp].released, warp, lanes, isNarrow);
}

void Ordering::acquireObserved(unsigned warp, Knowledge &into, bool isNarrow) {
  for (const Holder *holder : {static_cast<Holder *>(&warps_[warp]), &blockOf(warp)}) {
    into.isBoundless |= holder->hasObservedMore;
    if (into.isBoundless) return;
    for (const Knowledge::Acquired &seen : holder->unfenced.channels)
      into.add({seen.channel, seen.version, isNarrow});
    into.add(holder->unfencedInherited);
  }
}

void Ordering::acquire(unsigned warp, bool isNarrow) {
  acquireObserved(warp, warps_[warp].known, isNarrow);
}

void Ordering::syncLanes(unsigned index, LaneMask lanes) {
  Warp &warp = warps_[index];
  ++now_;
  if (lanes == abi::kAllLanes) {
    warp.syncedAt = now_;
    return;
  }
  hasHistory_ = true;
  warp.heardAt.resize(kWarpSize);
  std::array<uint64_t, kWarpSize> heard{};
  for (const unsigned lane : Lanes{lanes}) {
    for (unsigned other = 0; other < kWarpSize; ++other)
      heard[other] = std::max(heard[other], warp.heardAt[lane][other]);
    heard[lane] = now_;
  }
  for (const unsigned lane : Lanes{lanes}) warp.heardAt[lane] = heard;
}

void Ordering::syncBlock(unsigned block) {
  blocks_[block].syncedAt = ++now_;
  if (!hasHistory_) return;
  for (Warp &warp : std::span(warps_).subspan(block * warpsInBlock(), warpsInBlock())) {
    finishAcquiring(warp, abi::kAllLanes);
    blocks_[block].learnFrom(warp);
    warp = Warp();
  }
}

void Ordering::warpArrives(unsigned warp, Release &arrivals) {
  addPast(arrivals, warp, abi::kAllLanes, false);
}

void Ordering::syncWarps(unsigned block, unsigned barrier, uint32_t waitingWarps,
                         const Release &arrivals) {
  // No memory has such an address.
  Channel &channel =
      channels_.at(~((numbering_.blockOf(firstThread_) + block) * abi::kBarrierCount + barrier));
  channel.publish(arrivals);
  for (const unsigned warp : Lanes{waitingWarps})
    channel.acquireInto(warps_[block * warpsInBlock() + warp].known, false);
}

void Ordering::syncCluster() {
  for (unsigned block = 0; block < blocks_.size(); ++block) {
    syncBlock(block);
    if (block > 0) blocks_[0].learnFrom(blocks_[block]);
  }
  for (Holder &block : std::span(blocks_).subspan(1)) block.learnFrom(blocks_[0]);
  clusterSyncedAt_ = ++now_;
}

} // namespace cuweft::check
