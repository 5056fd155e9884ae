// One dimension of a Sobol sequence, in Gray-code order, for the device and the host.
#pragma once

#include "cuweft/qualifiers.h"

namespace __cuweft {
namespace random {

// Point i is x: the scrambling constant c, and a direction for each bit of i's Gray code.
template <class Word, bool IsScrambled> struct Sobol {
  using Bits = Word;
  static constexpr int kBits = 8 * sizeof(Word);

  Word i, x, c, direction_vectors[kBits];

  __CUWEFT_HOST_DEVICE_INLINE void start(const Word *directions, Word scrambling, Word offset) {
    for (int bit = 0; bit < kBits; ++bit) direction_vectors[bit] = directions[bit];
    c = scrambling;
    moveTo(offset);
  }

  __CUWEFT_HOST_DEVICE_INLINE void moveTo(Word point) {
    i = point;
    x = c;
    for (Word code = i ^ i >> 1; code; code &= code - 1)
      x ^= direction_vectors[__builtin_ctzll(code)];
  }
};

} // namespace random
} // namespace __cuweft

typedef __cuweft::random::Sobol<unsigned, false> curandStateSobol32, curandStateSobol32_t;
typedef __cuweft::random::Sobol<unsigned, true> curandStateScrambledSobol32,
    curandStateScrambledSobol32_t;
typedef __cuweft::random::Sobol<unsigned long long, false> curandStateSobol64, curandStateSobol64_t;
typedef __cuweft::random::Sobol<unsigned long long, true> curandStateScrambledSobol64,
    curandStateScrambledSobol64_t;

template <class Word>
__CUWEFT_HOST_DEVICE_INLINE void curand_init(const Word *directions, unsigned long long offset,
                                             __cuweft::random::Sobol<Word, false> *state) {
  state->start(directions, 0, Word(offset));
}

template <class Word>
__CUWEFT_HOST_DEVICE_INLINE void curand_init(const Word *directions, unsigned long long scrambling,
                                             unsigned long long offset,
                                             __cuweft::random::Sobol<Word, true> *state) {
  state->start(directions, Word(scrambling), Word(offset));
}

template <class Word, bool IsScrambled>
__CUWEFT_HOST_DEVICE_INLINE Word curand(__cuweft::random::Sobol<Word, IsScrambled> *state) {
  const Word point = state->x, topBit = ~(~Word() >> 1);
  state->x ^= state->direction_vectors[__builtin_ctzll(++state->i | topBit)];
  return point;
}

template <class Word, bool IsScrambled>
__CUWEFT_HOST_DEVICE_INLINE void skipahead(unsigned long long count,
                                           __cuweft::random::Sobol<Word, IsScrambled> *state) {
  state->moveTo(Word(state->i + count));
}
