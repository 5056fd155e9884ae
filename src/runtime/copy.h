// The runtime's many ways to describe a copy, as the one way of the driver's that covers them all.
#pragma once

#include <cuda.h>
#include <driver_types.h>

namespace cuweft::runtime {

// One end of a copy: a place in pitched memory or in an array. x counts bytes.
struct Place {
  cudaPitchedPtr memory = {};
  cudaArray_const_t array = nullptr;
  cudaPos position = {};

  static Place in(const void *memory, size_t pitch) {
    return {{const_cast<void *>(memory), pitch}};
  }
  static Place in(cudaArray_const_t array, size_t x, size_t y);
};

// The extent's width counts bytes.
CUDA_MEMCPY3D boxCopy(const Place &dst, const Place &src, cudaExtent extent, cudaMemcpyKind kind);

CUDA_MEMCPY3D boxCopy(const cudaMemcpy3DParms &params);

CUDA_MEMCPY3D linearCopy(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind);

cudaMemcpy3DParms runtimeParams(const CUDA_MEMCPY3D &copy);

// The part of a variable that a copy of this kind writes, or reads.
void *symbolDestination(const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind);
const void *symbolSource(const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind);

} // namespace cuweft::runtime
