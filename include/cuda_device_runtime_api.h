/* The runtime calls that exist in device code alone. Those that the host has too are marked in
 * cuda_runtime_api.h. */
#pragma once

#include "cuda_runtime_api.h"

#if defined(__CUDA__)

extern "C" {

/* A launch with chevrons in device code becomes calls of these two. */
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *arguments, dim3 grid, dim3 block,
                                        unsigned int sharedBytes = 0, cudaStream_t stream = 0);

/* The driver supplies this. */
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned int value);

/* CUB 1.x names this. A kernel cannot wait for its children since CUDA 12, so nothing defines it.
 */
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
}

#endif
