#include "check/kernel/stretch_memo.h"

#include "abi/kernel.h"

#include <utility>

namespace cuweft::check {
namespace {

constexpr uint64_t kMostKeptBytes = 4 << 20, kMostStretchesOfState = 128;

bool suits(const GridChecker &grid) {
  return grid.blocksInCluster() == 1 && grid.sharedLayout().bytes() > 0 &&
         std::ranges::none_of(grid.kernel().sites, &SiteFacts::isAsync);
}

} // namespace

StretchMemo::StretchMemo(const GridChecker &grid, SharedChecker &shared, const RaceDetector &races,
                         Check check)
    : shared_(shared), races_(races), check_(std::move(check)), applies_(suits(grid)) {}

// The first block holds nothing back, so that its findings appear even if it never ends.
bool StretchMemo::isWorthwhile() const {
  constexpr uint64_t kFreeMisses = 256, kMissesPerHit = 4;
  return applies_ && blocks_ > 1 && misses_ < kFreeMisses + kMissesPerHit * hits_;
}

StretchMemo::State *StretchMemo::stateOf(Ranges written) {
  if (const auto found = states_.find(written); found != states_.end()) return &*found;
  if (keptBytes_ > kMostKeptBytes) return nullptr;
  keptBytes_ += sizeof(State) + written.size() * sizeof(Range);
  return &*states_.try_emplace(std::move(written)).first;
}

void StretchMemo::startBlock() {
  ++blocks_;
  if (!first_ && isWorthwhile()) first_ = stateOf({});
  state_ = first_;
  startStretch();
}

void StretchMemo::startStretch() {
  isHolding_ = false;
  if (!isWorthwhile()) return;
  if (!state_) state_ = stateOf(shared_.written());
  isHolding_ = state_;
  misses_ += !state_;
}

void StretchMemo::endStretch() {
  if (!isHolding_ || keys_.used == 0 || recall()) return;
  std::vector<Stretch> &known = state_->second.known;
  std::string keys(keys_.view());
  const uint64_t racesBefore = races_.count();
  replay();
  // Whether a race is harmless depends on the values.
  if (races_.count() != racesBefore || known.size() == kMostStretchesOfState ||
      keptBytes_ > kMostKeptBytes)
    return;
  state_ = stateOf(shared_.written());
  keptBytes_ += keys.size();
  if (state_) known.push_back({std::move(keys), state_});
}

bool StretchMemo::recall() {
  auto &[known, next] = state_->second;
  for (size_t tries = 0; tries < known.size(); ++tries) {
    if (next >= known.size()) next = 0;
    const Stretch &stretch = known[next++];
    if (stretch.keys != keys_.view()) continue;
    if (std::exchange(state_, stretch.after) != stretch.after) shared_.setWritten(state_->first);
    keys_.used = values_.used = 0;
    ++hits_;
    return true;
  }
  return false;
}

void StretchMemo::replay() {
  alignas(abi::Event) char room[abi::Event::bytesFor(abi::kWarpSize, abi::kServiceWords)];
  const auto &event = *reinterpret_cast<const abi::Event *>(room);
  for (std::string_view keys = keys_.view(), values = values_.view(); !keys.empty();) {
    keys.copy(room, sizeof event);
    const size_t key = keys.copy(room, abi::Event::bytesFor(event.groups, 1));
    keys.remove_prefix(key);
    values.remove_prefix(values.copy(room + key, event.bytes - key));
    check_(event);
  }
  keys_.used = values_.used = 0;
  state_ = nullptr;
  ++misses_;
}

void StretchMemo::abandon() {
  replay();
  isHolding_ = false;
}

} // namespace cuweft::check
