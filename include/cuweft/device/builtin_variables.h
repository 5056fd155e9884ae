// Where a thread is in its launch.
#pragma once

#include "common.h"

// These are never defined: the compiler driver turns each use into reads of special registers.
extern "C" {
extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;
}

__device__ const int warpSize = 32;

#if __CUWEFT_ARCH_AT_LEAST(900)

#define __CUWEFT_AXES(name, source)                                                                \
  __CUWEFT_INTRINSIC dim3 name() {                                                                 \
    return dim3(__nvvm_read_ptx_sreg_##source##_x(), __nvvm_read_ptx_sreg_##source##_y(),          \
                __nvvm_read_ptx_sreg_##source##_z());                                              \
  }
__CUWEFT_AXES(__clusterDim, cluster_nctaid)
__CUWEFT_AXES(__clusterRelativeBlockIdx, cluster_ctaid)
__CUWEFT_AXES(__clusterGridDimInClusters, nclusterid)
__CUWEFT_AXES(__clusterIdx, clusterid)
#undef __CUWEFT_AXES

__CUWEFT_INTRINSIC unsigned __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }
__CUWEFT_INTRINSIC unsigned __clusterRelativeBlockRank() {
  return __nvvm_read_ptx_sreg_cluster_ctarank();
}
__CUWEFT_INTRINSIC unsigned __clusterSizeInBlocks() {
  return __nvvm_read_ptx_sreg_cluster_nctarank();
}

#endif
