/* Sets up the states of cuRAND's MTGP32 in device memory. */
#pragma once

#include "curand_kernel.h"
#include "curand_mtgp32dc_p_11213.h"

static inline curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t sets[],
                                                       mtgp32_kernel_params_t *constants) {
  return cudaMemcpy(constants, sets, sizeof *constants, cudaMemcpyHostToDevice) == cudaSuccess
             ? CURAND_STATUS_SUCCESS
             : CURAND_STATUS_INITIALIZATION_FAILED;
}

static inline curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t *states,
                                                         const mtgp32_params_fast_t sets[],
                                                         mtgp32_kernel_params_t *constants,
                                                         int count, unsigned long long seed) {
  if (count > CURAND_NUM_MTGP32_PARAMS) return CURAND_STATUS_OUT_OF_RANGE;
  for (int i = 0; i < count; ++i) {
    const curandStateMtgp32 state = __cuweft::random::seededMtgp(sets[i], constants, i, seed);
    if (cudaMemcpy(states + i, &state, sizeof state, cudaMemcpyHostToDevice) != cudaSuccess)
      return CURAND_STATUS_INITIALIZATION_FAILED;
  }
  return CURAND_STATUS_SUCCESS;
}
