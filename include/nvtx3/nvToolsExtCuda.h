/* NVTX: names for the driver's objects. */
#pragma once

#include "../cuda.h"
#include "nvToolsExt.h"

CUWEFT_NVTX_STREAM_NAME(nvtxNameCuStream, CUstream)
CUWEFT_NVTX_NAME(nvtxNameCuDevice, CUdevice device)
CUWEFT_NVTX_NAME(nvtxNameCuContext, CUcontext context)
CUWEFT_NVTX_NAME(nvtxNameCuEvent, CUevent event)

#define nvtxNameCuStream CUWEFT_NVTX_FORM(nvtxNameCuStream)
#define nvtxNameCuDevice CUWEFT_NVTX_FORM(nvtxNameCuDevice)
#define nvtxNameCuContext CUWEFT_NVTX_FORM(nvtxNameCuContext)
#define nvtxNameCuEvent CUWEFT_NVTX_FORM(nvtxNameCuEvent)
