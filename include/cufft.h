/* cuFFT: discrete Fourier transforms, which are not normalised. */
#pragma once

/* Programs test for it. */
#define _CUFFT_H_

#include "cuweft/fft/extended_types.h"
#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CUWEFT_FFT_CALL(name, implementation, parameters) cufftResult name parameters;
#include "cuweft/fft/calls.def"

#ifdef __cplusplus
}
#endif
