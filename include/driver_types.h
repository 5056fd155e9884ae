/* The types and constants of the runtime API. */
#pragma once

/* Programs test this macro to learn whether these types are declared. */
#define __DRIVER_TYPES_H__

#include "vector_types.h"

#ifndef __CUDACC_RTC__
#include <limits.h>
#include <stddef.h>
#endif

typedef enum cudaError {
#define __CUWEFT_ERROR(name, value, text) name = value,
#include "cuweft/runtime/errors.inc"
#undef __CUWEFT_ERROR
} cudaError_t;

/* These are the driver API's handles, so the two interfaces can share objects. */
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUlib_st *cudaLibrary_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphDeviceUpdatableNode_st *cudaGraphDeviceNode_t;
typedef struct CUuserObject_st *cudaUserObject_t;
typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;

/* And these become the driver's by a cast. */
typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray *cudaMipmappedArray_const_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;

/* cuda.h declares the same structure under the same guard. */
#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
#endif
typedef struct CUuuid_st cudaUUID_t;

/* Each uses those before it. */
// clang-format off
#include "cuweft/runtime/device_types.h"
#include "cuweft/runtime/memory_types.h"
#include "cuweft/runtime/array_types.h"
#include "cuweft/runtime/execution_types.h"
#include "cuweft/runtime/interop_types.h"
#include "cuweft/runtime/graph_types.h"
// clang-format on
