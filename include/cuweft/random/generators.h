// cuRAND's pseudo-random generators, for the device and the host.
#pragma once

#include "cuweft/qualifiers.h"
#include "vector_types.h"

// Normal numbers come in pairs, so each state can keep one for the next call.
#define __CUWEFT_SPARE_NORMALS                                                                     \
  int boxmuller_flag, boxmuller_flag_double;                                                       \
  float boxmuller_extra;                                                                           \
  double boxmuller_extra_double

// Marsaglia's xorshift of 160 bits, plus a counter.
typedef struct curandStateXORWOW {
  unsigned d, v[5];
  __CUWEFT_SPARE_NORMALS;
} curandStateXORWOW_t, curandState_t, curandState;

// Salmon and others' counter-based generator. STATE is the next word of the output.
typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;
  __CUWEFT_SPARE_NORMALS;
} curandStatePhilox4_32_10_t;

// L'Ecuyer's combination of two recurrences.
typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  __CUWEFT_SPARE_NORMALS;
} curandStateMRG32k3a_t;

#undef __CUWEFT_SPARE_NORMALS

namespace __cuweft {
namespace random {

using Count = unsigned long long;

__CUWEFT_HOST_DEVICE void shift(unsigned (&v)[5]) {
  const unsigned t = v[0] ^ v[0] >> 2;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
  v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

constexpr unsigned kXorwowIncrement = 362437;

// Shifts count * 2^scale times. The shift is linear, so a power of it is a polynomial in it of
// degree below 160: a sum of some of the next 160 states.
__host__ __device__ inline void jump(unsigned (&state)[5], Count count, int scale) {
  static constexpr unsigned kPolynomials[][5] = {
#include "cuweft/random/xorwow_jumps.inc"
  };
  unsigned v[5] = {state[0], state[1], state[2], state[3], state[4]};
  for (; count; count &= count - 1) {
    unsigned sum[5] = {};
    for (unsigned terms : kPolynomials[scale + __builtin_ctzll(count)])
      for (int bit = 0; bit < 32; ++bit, terms >>= 1) {
        for (int i = 0; i < 5; ++i) sum[i] ^= v[i] & (0 - (terms & 1));
        shift(v);
      }
    for (int i = 0; i < 5; ++i) v[i] = sum[i];
  }
  for (int i = 0; i < 5; ++i) state[i] = v[i];
}

__CUWEFT_HOST_DEVICE uint4 philox(uint4 x, uint2 key) {
  for (int round = 0; round < 10; ++round, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
    const Count first = Count(x.x) * 0xd2511f53, second = Count(x.z) * 0xcd9e8d57;
    x = uint4{unsigned(second >> 32) ^ x.y ^ key.x, unsigned(second),
              unsigned(first >> 32) ^ x.w ^ key.y, unsigned(first)};
  }
  return x;
}

// Adds to the counter of 128 bits.
__CUWEFT_HOST_DEVICE void advance(curandStatePhilox4_32_10 &state, Count low, Count high) {
  const uint4 old = state.ctr;
  const Count sum = (Count(old.y) << 32 | old.x) + low;
  high += (Count(old.w) << 32 | old.z) + (sum < low);
  state.ctr = uint4{unsigned(sum), unsigned(sum >> 32), unsigned(high), unsigned(high >> 32)};
  state.output = philox(state.ctr, state.key);
}

constexpr Count kModulus1 = 4294967087, kModulus2 = 4294944443;

// A number of steps of x[n] = A x[n - 1] + B x[n - 2] + C x[n - 3], as a matrix. At first it is
// one.
template <Count Modulus, Count A, Count B, Count C> struct Recurrence {
  Count columns[3][3] = {{0, 0, C}, {1, 0, B}, {0, 1, A}};

  template <class Word> __CUWEFT_HOST_DEVICE_INLINE void apply(Word (&x)[3]) const {
    Count sums[3] = {};
    for (int column = 0; column < 3; ++column)
      for (int row = 0; row < 3; ++row) sums[row] += columns[column][row] * x[column] % Modulus;
    for (int row = 0; row < 3; ++row) x[row] = Word(sums[row] % Modulus);
  }

  __host__ __device__ void square(int times) {
    for (; times > 0; --times) {
      const Recurrence old = *this;
      for (auto &column : columns) old.apply(column);
    }
  }

  __host__ __device__ static void jump(unsigned (&x)[3], Count count, int scale) {
    Recurrence steps;
    for (; count; count >>= 1, scale = 1) {
      steps.square(scale);
      if (count & 1) steps.apply(x);
    }
  }
};
using Recurrence1 = Recurrence<kModulus1, 0, 1403580, kModulus1 - 810728>;
using Recurrence2 = Recurrence<kModulus2, 527612, 0, kModulus2 - 1370589>;
constexpr int kMrgSubsequenceScale = 76, kMrgSequenceScale = 127;

__CUWEFT_HOST_DEVICE void jump(curandStateMRG32k3a &state, Count count, int scale) {
  Recurrence1::jump(state.s1, count, scale);
  Recurrence2::jump(state.s2, count, scale);
}

} // namespace random
} // namespace __cuweft

// XORWOW

__CUWEFT_HOST_DEVICE unsigned curand(curandStateXORWOW *state) {
  __cuweft::random::shift(state->v);
  return state->v[4] + (state->d += __cuweft::random::kXorwowIncrement);
}

__CUWEFT_HOST_DEVICE void skipahead(unsigned long long count, curandStateXORWOW *state) {
  const unsigned few = count % 256; // For these, stepping is faster than jumping.
  for (unsigned i = 0; i < few; ++i) __cuweft::random::shift(state->v);
  __cuweft::random::jump(state->v, count - few, 0);
  state->d += unsigned(count) * __cuweft::random::kXorwowIncrement;
}

__CUWEFT_HOST_DEVICE void skipahead_sequence(unsigned long long count, curandStateXORWOW *state) {
  __cuweft::random::jump(state->v, count, 67);
}

__CUWEFT_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                      unsigned long long offset, curandStateXORWOW *state) {
  // The two halves of the seed are scrambled, and disturb Marsaglia's own first state.
  const unsigned low = (unsigned(seed) ^ 0xaad26b49) * 1099087573;
  const unsigned high = (unsigned(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
  curandStateXORWOW fresh = {
      6615241 + low + high,
      {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  skipahead_sequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

// Philox

__CUWEFT_HOST_DEVICE unsigned curand(curandStatePhilox4_32_10 *state) {
  const uint4 output = state->output;
  const unsigned word = state->STATE;
  state->STATE = (word + 1) % 4;
  if (word == 3) __cuweft::random::advance(*state, 1, 0);
  return word == 0 ? output.x : word == 1 ? output.y : word == 2 ? output.z : output.w;
}

__CUWEFT_HOST_DEVICE uint4 curand4(curandStatePhilox4_32_10 *state) {
  const uint4 a = state->output;
  __cuweft::random::advance(*state, 1, 0);
  const uint4 b = state->output;
  switch (state->STATE) {
  case 0: return a;
  case 1: return uint4{a.y, a.z, a.w, b.x};
  case 2: return uint4{a.z, a.w, b.x, b.y};
  default: return uint4{a.w, b.x, b.y, b.z};
  }
}

__CUWEFT_HOST_DEVICE void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state) {
  const unsigned words = state->STATE + count % 4;
  state->STATE = words % 4;
  __cuweft::random::advance(*state, count / 4 + words / 4, 0);
}

__CUWEFT_HOST_DEVICE void skipahead_sequence(unsigned long long count,
                                             curandStatePhilox4_32_10 *state) {
  __cuweft::random::advance(*state, 0, count);
}

__CUWEFT_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                      unsigned long long offset, curandStatePhilox4_32_10 *state) {
  *state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}, unsigned(offset % 4)};
  __cuweft::random::advance(*state, offset / 4, subsequence);
}

// MRG32k3a

// From 1 to the first modulus.
__CUWEFT_HOST_DEVICE double curand_MRG32k3a(curandStateMRG32k3a *state) {
  __cuweft::random::Recurrence1().apply(state->s1);
  __cuweft::random::Recurrence2().apply(state->s2);
  const double difference = double(state->s1[2]) - state->s2[2];
  return difference > 0 ? difference : difference + __cuweft::random::kModulus1;
}

__CUWEFT_HOST_DEVICE unsigned curand(curandStateMRG32k3a *state) {
  return unsigned((unsigned long long)(curand_MRG32k3a(state) * 1.000000048662));
}

__CUWEFT_HOST_DEVICE void skipahead(unsigned long long count, curandStateMRG32k3a *state) {
  __cuweft::random::jump(*state, count, 0);
}

__CUWEFT_HOST_DEVICE void skipahead_subsequence(unsigned long long count,
                                                curandStateMRG32k3a *state) {
  __cuweft::random::jump(*state, count, __cuweft::random::kMrgSubsequenceScale);
}

__CUWEFT_HOST_DEVICE void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state) {
  __cuweft::random::jump(*state, count, __cuweft::random::kMrgSequenceScale);
}

__CUWEFT_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                      unsigned long long offset, curandStateMRG32k3a *state) {
  using namespace __cuweft::random;
  const Count low = Count(seed ? unsigned(seed) ^ 0x55555555 : 1) * 12345;
  const Count high = Count(seed ? unsigned(seed >> 32) ^ 0xaaaaaaaa : 1) * 12345;
  *state = {{unsigned(low % kModulus1), unsigned(high % kModulus1), unsigned(low % kModulus1)},
            {unsigned(high % kModulus2), unsigned(low % kModulus2), unsigned(high % kModulus2)}};
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
}
