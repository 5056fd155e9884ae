// Most loads in a loop read memory that is written, that nothing writes meanwhile, and that the
// launch is known to have read. Only their bounds need checking.
#pragma once

#include "abi/observation.h"
#include "check/base/range.h"

#include <span>

namespace cuweft::check {

// Those of one site.
class SafeReads {
public:
  void clear() { room_ = 0, addresses_ = {}; }
  bool isFor(Range addresses) const { return addresses_.contains(addresses); }

  // For events of this one's form, within these addresses.
  void allow(const abi::Event &event, unsigned bytes, Range addresses) {
    constexpr unsigned kMostGroups = 4;
    addresses_ = addresses;
    if (event.groups > kMostGroups) return;
    if (event.offsets != offsets_) measure(event.offsets);
    const uint64_t span = most_ - least_ + bytes, size = addresses.end - addresses.start;
    space_ = event.space;
    lowBits_ = bytes - 1;
    firstBase_ = addresses.start - least_;
    room_ = span > size || bits_ & lowBits_ ? 0 : size - span + 1;
  }

  [[gnu::always_inline]] bool covers(const abi::Event &event) const {
    if (!room_ || event.offsets != offsets_ || event.space != space_) return false;
#pragma clang loop vectorize(disable) unroll(disable)
    for (unsigned group = 0; group < event.groups; ++group)
      if (const uint64_t base = event.bases()[group]; base - firstBase_ >= room_ || base & lowBits_)
        return false;
    return true;
  }

private:
  void measure(const uint64_t *offsets) {
    offsets_ = offsets;
    least_ = most_ = bits_ = 0;
    for (const int64_t offset : std::span(offsets, offsets ? abi::kWarpSize : 0))
      least_ = std::min(least_, offset), most_ = std::max(most_, offset), bits_ |= offset;
  }

  uint64_t room_ = 0, firstBase_ = 0;
  const uint64_t *offsets_ = nullptr;
  abi::MemorySpace space_{};
  uint32_t lowBits_ = 0;
  Range addresses_;
  int64_t least_ = 0, most_ = 0, bits_ = 0; // Of the offsets.
};

} // namespace cuweft::check
