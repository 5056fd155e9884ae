#include "libs/random/twister.h"

#include <algorithm>
#include <bit>

namespace cuweft::libs::random {
namespace {

using State = Twister::State;

constexpr size_t kWords = Twister::kWords, kDegree = 19937, kParts = 8192, kTurn = 8;

// The word that follows these 624.
uint32_t successor(const uint32_t *words) {
  const uint32_t joined = (words[0] & 0x80000000) | (words[1] & 0x7fffffff);
  return words[397] ^ joined >> 1 ^ (joined & 1 ? 0x9908b0df : 0);
}

std::vector<uint32_t> extended(const State &state, size_t count) {
  std::vector<uint32_t> words(kWords + count);
  std::ranges::copy(state, words.begin());
  for (size_t i = 0; i < count; ++i) words[kWords + i] = successor(&words[i]);
  return words;
}

uint32_t tempered(uint32_t word) {
  word ^= word >> 11;
  word ^= word << 7 & 0x9d2c5680;
  word ^= word << 15 & 0xefc60000;
  return word ^ word >> 18;
}

void add(uint32_t *__restrict to, const uint32_t *__restrict from, size_t count) {
  for (size_t i = 0; i < count; ++i) to[i] ^= from[i];
}

constexpr uint64_t kLeap[] = {
#include "libs/random/twister_leap.inc"
};

// The next part's state. It is that polynomial of one step, which Horner's rule evaluates
// eight coefficients at a time (Haramoto and others, 2008).
State leap(const State &state) {
  constexpr size_t kWindow = 8, kWindows = kDegree / kWindow + 1;
  const std::vector<uint32_t> steps = extended(state, kWindow);
  std::vector<State> sums(1 << kWindow);
  for (unsigned digit = 1; digit < sums.size(); ++digit) {
    sums[digit] = sums[digit & (digit - 1)];
    add(sums[digit].data(), &steps[std::countr_zero(digit)], kWords);
  }
  std::vector<uint32_t> words(kWindows * kWindow + kWords);
  uint32_t *sum = words.data();
  for (size_t window = kWindows; window--;) {
    for (size_t i = 0; i < kWindow; ++i, ++sum) sum[kWords] = successor(sum);
    add(sum, sums[uint8_t(kLeap[window / 8] >> window % 8 * kWindow)].data(), kWords);
  }
  State later;
  std::copy_n(sum, kWords, later.begin());
  return later;
}

// Which of a part's 624 words is this one of this turn. The first turn has eight stragglers, and
// seven turns then share each run of 56.
size_t wordAt(size_t turn, size_t inTurn) {
  constexpr size_t kStragglers[] = {0, 113, 170, 283, 340, 397, 510, 567};
  constexpr size_t kRuns[] = {1, 57, 114, 171, 227, 284, 341, 398, 454, 511, 568};
  return turn ? kRuns[(turn - 1) / 7] + (turn - 1) % 7 + 7 * inTurn : kStragglers[inTurn];
}

} // namespace

Twister::Twister(uint32_t seed) : nextPart_{seed} {
  for (size_t i = 1; i < kWords; ++i)
    nextPart_[i] = 1812433253 * (nextPart_[i - 1] ^ nextPart_[i - 1] >> 30) + i;
}

uint32_t Twister::next() {
  const size_t inTurn = given_ % kTurn, part = given_ / kTurn % kParts,
               turn = given_ / (kTurn * kParts) % (kWords / kTurn);
  ++given_;
  if (part == parts_.size()) parts_.push_back(nextPart_ = part ? leap(nextPart_) : nextPart_);
  State &state = parts_[part];
  if (!turn && !inTurn) std::copy_n(&extended(state, kWords)[kWords], kWords, state.begin());
  return tempered(state[wordAt(turn, inTurn)]);
}

} // namespace cuweft::libs::random
