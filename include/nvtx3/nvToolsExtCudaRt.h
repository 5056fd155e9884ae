/* NVTX: names for the runtime's objects. */
#pragma once

#include "../driver_types.h"
#include "nvToolsExt.h"

CUWEFT_NVTX_STREAM_NAME(nvtxNameCudaStream, cudaStream_t)
CUWEFT_NVTX_NAME(nvtxNameCudaDevice, int device)
CUWEFT_NVTX_NAME(nvtxNameCudaEvent, cudaEvent_t event)

#define nvtxNameCudaStream CUWEFT_NVTX_FORM(nvtxNameCudaStream)
#define nvtxNameCudaDevice CUWEFT_NVTX_FORM(nvtxNameCudaDevice)
#define nvtxNameCudaEvent CUWEFT_NVTX_FORM(nvtxNameCudaEvent)
