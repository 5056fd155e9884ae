/* The CUDA driver API, version 13.0, for C and C++. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include "cuweft/driver/arrays.h"
#include "cuweft/driver/devices.h"
#include "cuweft/driver/diagnostics.h"
#include "cuweft/driver/execution.h"
#include "cuweft/driver/graphs.h"
#include "cuweft/driver/handles.h"
#include "cuweft/driver/hardware.h"
#include "cuweft/driver/interop.h"
#include "cuweft/driver/memory.h"
#include "cuweft/driver/modules.h"
#include "cuweft/driver/tensor_maps.h"

#include <stdlib.h>

#define CUDA_VERSION 13000

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUWEFT_DRIVER_SYMBOL(name, revision, perThread) __asm__(#name #revision #perThread)
#else
#define CUWEFT_DRIVER_SYMBOL(name, revision, perThread) __asm__(#name #revision)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A call is declared with and without its revision, and both names bind to the same symbol. */
#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  CUresult name parameters CUWEFT_DRIVER_SYMBOL(name, revision, perThread);                        \
  CUresult name##revision parameters CUWEFT_DRIVER_SYMBOL(name, revision, perThread);
#include "cuweft/driver/calls.def"

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxSynchronize_v2(CUcontext context);
CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context);

#ifdef __cplusplus
}

/* The forms that CUDA 12 had, which most books and programs still use. */
extern "C++" {
inline CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, NULL, flags, device);
}
inline CUmemLocation cuweftLocationOf(CUdevice device) {
  CUmemLocation location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  if (device == CU_DEVICE_CPU) location.type = CU_MEM_LOCATION_TYPE_HOST;
  return location;
}
inline CUresult cuMemAdvise(CUdeviceptr pointer, size_t bytes, CUmem_advise advice,
                            CUdevice device) {
  return cuMemAdvise_v2(pointer, bytes, advice, cuweftLocationOf(device));
}
static inline CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t bytes, CUdevice device,
                                          CUstream stream) {
  return cuMemPrefetchAsync_v2(pointer, bytes, cuweftLocationOf(device), 0, stream);
}
}
#endif

#define cuGraphInstantiate cuGraphInstantiateWithFlags

#endif
