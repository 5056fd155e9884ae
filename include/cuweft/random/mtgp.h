// Saito and Matsumoto's Mersenne Twister for Graphic Processors, with a period of 2^11213 - 1. The
// threads of a block share one state, and each call gives all of them a number.
#pragma once

#include "cuweft/qualifiers.h"

#define MTGPDC_MEXP 11213
#define MTGPDC_N 351
#define MTGPDC_FLOOR_2P 256
#define MTGPDC_CEIL_2P 512
#define MTGP32_STATE_SIZE 1024
#define MTGP32_STATE_MASK 1023
#define CURAND_NUM_MTGP32_PARAMS 200

typedef struct mtgp32_params_fast {
  int mexp, pos, sh1, sh2;
  unsigned tbl[16], tmp_tbl[16], flt_tmp_tbl[16], mask;
  unsigned char poly_sha1[21];
} mtgp32_params_fast_t;

typedef struct mtgp32_kernel_params {
  mtgp32_params_fast_t sets[CURAND_NUM_MTGP32_PARAMS];
} mtgp32_kernel_params_t;

typedef struct curandStateMtgp32 {
  unsigned s[MTGP32_STATE_SIZE];
  int offset, pIdx;
  mtgp32_kernel_params_t *k;
} curandStateMtgp32_t;

namespace __cuweft {
namespace random {

// The first set that the authors have published. Its tables are linear in the bits of their index.
inline mtgp32_params_fast_t mtgpParameters() {
  const unsigned recursion[] = {0xaba4d62c, 0xbb076f87, 0x22000000, 0x000095ba};
  const unsigned tempering[] = {0x06100000, 0x25d80000, 0x282c0000, 0x3302de00};
  mtgp32_params_fast_t set = {MTGPDC_MEXP, 88, 19, 5, {}, {}, {}, 0xfff80000, {}};
  for (int i = 0; i < 16; ++i) {
    for (int bit = 0; bit < 4; ++bit)
      if (i >> bit & 1) set.tbl[i] ^= recursion[bit], set.tmp_tbl[i] ^= tempering[bit];
    set.flt_tmp_tbl[i] = set.tmp_tbl[i] >> 9 | 0x3f800000;
  }
  return set;
}

// The state with this index among those that share a seed.
inline curandStateMtgp32 seededMtgp(const mtgp32_params_fast_t &set, mtgp32_kernel_params_t *sets,
                                    int index, unsigned long long seed) {
  const unsigned hidden = set.tbl[4] ^ set.tbl[8] << 16, folded = hidden + (hidden >> 16);
  const unsigned filler = ((folded + (folded >> 8)) & 0xff) * 0x01010101;
  curandStateMtgp32 state = {{unsigned(seed ^ seed >> 32) + index + 1}, 0, index, sets};
  for (unsigned i = 1; i < MTGPDC_N; ++i)
    state.s[i] =
        (i == 1 ? hidden : filler) ^ (1812433253 * (state.s[i - 1] ^ state.s[i - 1] >> 30) + i);
  return state;
}

// Adds the word that lies `ahead` after the newest one, and tempers it.
__CUWEFT_HOST_DEVICE unsigned extend(curandStateMtgp32 &state, unsigned ahead) {
  const mtgp32_params_fast_t &set = state.k->sets[state.pIdx];
  const unsigned oldest = state.offset + ahead, kMask = MTGP32_STATE_MASK;
  const unsigned x = (state.s[oldest & kMask] & set.mask) ^ state.s[(oldest + 1) & kMask];
  const unsigned y = x ^ x << set.sh1 ^ state.s[(oldest + set.pos) & kMask] >> set.sh2;
  const unsigned word = state.s[(oldest + MTGPDC_N) & kMask] = y ^ set.tbl[y & 15];
  unsigned helper = state.s[(oldest + set.pos - 1) & kMask];
  helper ^= helper >> 16;
  return word ^ set.tmp_tbl[(helper ^ helper >> 8) & 15];
}

} // namespace random
} // namespace __cuweft

// `count` threads, at most 256, call it together with their indexes.
__CUWEFT_HOST_DEVICE unsigned curand_mtgp32_specific(curandStateMtgp32 *state, unsigned index,
                                                     unsigned count) {
  const unsigned word = __cuweft::random::extend(*state, index);
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
  if (index == 0) state->offset = (state->offset + count) & MTGP32_STATE_MASK;
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
  return word;
}

__CUWEFT_HOST_DEVICE unsigned curand(curandStateMtgp32 *state) {
#ifdef __CUDA_ARCH__
  return curand_mtgp32_specific(state,
                                (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
                                blockDim.x * blockDim.y * blockDim.z);
#else
  return curand_mtgp32_specific(state, 0, 1);
#endif
}
