// Where the registers of a warp's lanes lie in a matrix.
#pragma once

#include "cpu/services/matrix/registers.h"
#include "cpu/services/matrix/strip.h"

namespace cuweft::cpu {

using Words = WarpRegister *;

inline constexpr unsigned kLanesInRow = abi::kWarpSize / kStrip;
using Strips = std::array<WordStrip, kLanesInRow>;

// Deals the words out to two strips in turn, and back.
CUWEFT_VECTORISED std::array<WordStrip, 2> deal(WordStrip a, WordStrip b) {
  return {__builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14),
          __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15)};
}
CUWEFT_VECTORISED std::array<WordStrip, 2> collect(WordStrip a, WordStrip b) {
  return {__builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11),
          __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15)};
}

// Strip i has the words of lanes i, i + 4 and so on.
CUWEFT_VECTORISED Strips stripsOf(const WarpRegister &words) {
  const uint32_t *const lanes = words.data();
  const auto low = deal(loadVector<WordStrip>(lanes), loadVector<WordStrip>(lanes + 8));
  const auto high = deal(loadVector<WordStrip>(lanes + 16), loadVector<WordStrip>(lanes + 24));
  const auto even = deal(low[0], high[0]), odd = deal(low[1], high[1]);
  return {even[0], odd[0], even[1], odd[1]};
}

CUWEFT_VECTORISED void setLanes(WarpRegister &lanes, const Strips &strips) {
  const auto even = collect(strips[0], strips[2]), odd = collect(strips[1], strips[3]);
  for (unsigned half = 0; half < 2; ++half) {
    const auto words = collect(even[half], odd[half]);
    storeVector(&lanes[16 * half], words[0]);
    storeVector(&lanes[16 * half + 8], words[1]);
  }
}

// Moves a fragment between the lanes and a matrix that lies row by row.
class Placement {
public:
  Placement() = default;
  Placement(const abi::Fragment &fragment, unsigned width)
      : bits_(bitsOf(fragment.element)), words_(fragment.words()) {
    const auto offsetOf = [&](abi::Place place) { return place.row * width + place.column; };
    for (unsigned lane = 1; lane < abi::kWarpSize; ++lane)
      ofLane_[lane] =
          ofLane_[lane & (lane - 1)] + offsetOf(fragment.laneSteps[std::countr_zero(lane)]);
    for (unsigned index = 0; index < fragment.count; ++index)
      ofIndex_[index] = offsetOf(fragment.placeOf(index));
    isInStrips_ = ofLane_[4] == 1 && ofLane_[8] == 2 && ofLane_[16] == 4;
  }

  // Returns the words after the fragment's.
  CUWEFT_VECTORISED Words unpack(Words words, uint32_t *__restrict cells) const {
    const uint32_t mask = ~0u >> (32 - bits_);
    const uint16_t *offset = ofIndex_;
    for (unsigned word = 0; word < words_; ++word) {
      const Strips strips = stripsOf(words[word]);
      for (unsigned shift = 0; shift < 32; shift += bits_, ++offset)
        for (unsigned i = 0; i < kLanesInRow; ++i)
          scatter(cells + *offset, i, strips[i] >> shift & mask);
    }
    return words + words_;
  }

  CUWEFT_VECTORISED void pack(const uint32_t *cells, Words words) const {
    const uint16_t *offset = ofIndex_;
    for (unsigned word = 0; word < words_; ++word) {
      Strips strips{};
      for (unsigned shift = 0; shift < 32; shift += bits_, ++offset)
        for (unsigned i = 0; i < kLanesInRow; ++i) strips[i] |= gather(cells + *offset, i) << shift;
      setLanes(words[word], strips);
    }
  }

  // Doubles always lie in strips.
  CUWEFT_VECTORISED Words unpack(Words words, uint64_t *__restrict cells) const {
    for (unsigned word = 0; word < words_; word += 2) {
      const Strips low = stripsOf(words[word]), high = stripsOf(words[word + 1]);
      for (unsigned i = 0; i < kLanesInRow; ++i) {
        const auto halves = collect(low[i], high[i]);
        storeVector(cells + ofIndex_[word / 2] + ofLane_[i], halves[0]);
        storeVector(cells + ofIndex_[word / 2] + ofLane_[i] + kStrip / 2, halves[1]);
      }
    }
    return words + words_;
  }

  CUWEFT_VECTORISED void pack(const uint64_t *cells, Words words) const {
    for (unsigned word = 0; word < words_; word += 2) {
      Strips low, high;
      for (unsigned i = 0; i < kLanesInRow; ++i) {
        const uint64_t *strip = cells + ofIndex_[word / 2] + ofLane_[i];
        const auto parts =
            deal(loadVector<WordStrip>(strip), loadVector<WordStrip>(strip + kStrip / 2));
        low[i] = parts[0];
        high[i] = parts[1];
      }
      setLanes(words[word], low);
      setLanes(words[word + 1], high);
    }
  }

private:
  CUWEFT_VECTORISED void scatter(uint32_t *cells, unsigned firstLane, WordStrip strip) const {
    if (isInStrips_) return storeVector(cells + ofLane_[firstLane], strip);
    for (unsigned i = 0; i < kStrip; ++i) cells[ofLane_[firstLane + i * kLanesInRow]] = strip[i];
  }

  CUWEFT_VECTORISED WordStrip gather(const uint32_t *cells, unsigned firstLane) const {
    if (isInStrips_) return loadVector<WordStrip>(cells + ofLane_[firstLane]);
    WordStrip strip;
    for (unsigned i = 0; i < kStrip; ++i) strip[i] = cells[ofLane_[firstLane + i * kLanesInRow]];
    return strip;
  }

  unsigned bits_ = 0, words_ = 0;
  uint16_t ofLane_[abi::kWarpSize] = {}, ofIndex_[128] = {};
  bool isInStrips_ = false; // Every fourth lane holds the next cell, as is usual.
};

} // namespace cuweft::cpu
