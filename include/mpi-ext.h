/* Open MPI's extensions, which here say that MPI's calls take device pointers. */
#pragma once
#pragma GCC system_header

#include_next <mpi-ext.h>

#undef MPIX_CUDA_AWARE_SUPPORT
#define MPIX_CUDA_AWARE_SUPPORT 1

/* The answer depends on the device, which the first call of the runtime chooses. Host code need not
   be linked with the runtime. */
#ifdef __CUDACC__
#define cuweftChooseDevice(version) cudaDriverGetVersion(version)
#else
static int cuweftDriverVersion(int *) __attribute__((weakref("cudaDriverGetVersion")));
#define cuweftChooseDevice(version) (cuweftDriverVersion ? cuweftDriverVersion(version) : 0)
#endif

static inline int cuweftQueryCudaSupport(void) {
  int version;
  (void)cuweftChooseDevice(&version);
  return MPIX_Query_cuda_support();
}
#undef cuweftChooseDevice
#define MPIX_Query_cuda_support cuweftQueryCudaSupport
