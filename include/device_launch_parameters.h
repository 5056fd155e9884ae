/* threadIdx and its like. A CUDA source has them already: this serves editors, and the host's
 * compiler when it reads a header that holds device code. */
#pragma once

#include "vector_types.h"

#ifndef __CUDA__
#ifdef __cplusplus
extern "C" {
#endif
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
#ifdef __cplusplus
}
#endif
#endif
