// Between two barriers, most blocks use their shared memory exactly as other blocks have. Unless
// its threads synchronise in other ways too, what the checks find in such a stretch depends only on
// its events and on what was written before it. So the events are held back until it ends, and are
// checked only if that pair is new.
#pragma once

#include "check/kernel/shared_accesses.h"

#include <cstring>
#include <functional>

namespace cuweft::check {

class StretchMemo {
public:
  using Check = std::function<void(const abi::Event &)>;

  StretchMemo(const GridChecker &grid, SharedChecker &shared, const RaceDetector &races,
              Check check);

  void startBlock();
  void startStretch();
  void endStretch();
  // Checks what is held, and holds no more of this stretch.
  void catchUp() {
    if (isHolding_) abandon();
  }

  bool isHolding() const { return isHolding_; }
  [[gnu::always_inline]] void hold(const abi::Event &event) {
    const size_t key = abi::Event::bytesFor(event.groups, 1);
    if (event.groups == 1)
      keys_.append(&event, abi::Event::bytesFor(1, 1)); // Of a known size, it needs no call.
    else
      keys_.append(&event, key);
    if (event.bytes > key) values_.append(event.furtherWords(), event.bytes - key);
    if (keys_.used + values_.used > kMostHeldBytes) abandon();
  }

private:
  static constexpr size_t kMostHeldBytes = 1 << 19;

  struct Buffer {
    [[gnu::always_inline]] void append(const void *data, size_t bytes) {
      if (used + bytes > room.size()) [[unlikely]]
        room.resize(2 * (used + bytes));
      std::memcpy(room.data() + used, data, bytes);
      used += bytes;
    }
    std::string_view view() const { return {room.data(), used}; }

    std::string room;
    size_t used = 0;
  };

  struct Stretch;
  // The stretches that have started with the same bytes written.
  struct Stretches {
    std::vector<Stretch> known;
    size_t next = 0; // They mostly come in the order in which they were learnt.
  };
  using State = std::pair<const Ranges, Stretches>;
  struct Stretch {
    std::string keys;
    State *after;
  };

  bool isWorthwhile() const;
  State *stateOf(Ranges written); // Null if there is no room.
  bool recall();
  void replay();
  void abandon();

  SharedChecker &shared_;
  const RaceDetector &races_;
  const Check check_;
  const bool applies_;
  std::map<Ranges, Stretches> states_;
  State *first_ = nullptr, *state_ = nullptr;
  bool isHolding_ = false;
  Buffer keys_, values_; // The events, and apart from them the values that they store.
  uint64_t blocks_ = 0, hits_ = 0, misses_ = 0, keptBytes_ = 0;
};

} // namespace cuweft::check
