/* The runtime API, as C functions: those of CUDA 13, and those that it kept from 11 and 12. */
#pragma once

/* Programs test this macro to learn whether these functions are declared. */
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#include "builtin_types.h"

/* A default argument. */
#ifdef __cplusplus
#define __CUWEFT_OR(value) = value
#else
#define __CUWEFT_OR(value)
#endif

/* A call that uses a stream has a twin, for which stream 0 is the calling thread's own. */
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(__CUDA_ARCH__)
#define __CUWEFT_STREAMED(name) __asm__(#name "_ptsz")
#else
#define __CUWEFT_STREAMED(name)
#endif

/* A call that kernels may make too. */
#ifdef __CUDA__
#define __CUWEFT_ALSO_DEVICE __attribute__((host, device))
#else
#define __CUWEFT_ALSO_DEVICE
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Errors and versions */
__CUWEFT_ALSO_DEVICE cudaError_t cudaGetLastError(void);
__CUWEFT_ALSO_DEVICE cudaError_t cudaPeekAtLastError(void);
__CUWEFT_ALSO_DEVICE const char *cudaGetErrorName(cudaError_t error);
__CUWEFT_ALSO_DEVICE const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int *version);
__CUWEFT_ALSO_DEVICE cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *result __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaGetDriverEntryPoint);
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **function,
                                             unsigned int version, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *result __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaGetDriverEntryPointByVersion);
cudaError_t cudaGetExportTable(const void **table, const cudaUUID_t *id);

/* Devices */
cudaError_t cudaGetDeviceCount(int *count);
__CUWEFT_ALSO_DEVICE cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags);
cudaError_t cudaSetValidDevices(int *devices, int count);
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
__CUWEFT_ALSO_DEVICE cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute,
                                                        int device);
cudaError_t cudaGetDeviceFlags(unsigned int *flags);
cudaError_t cudaSetDeviceFlags(unsigned int flags);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
__CUWEFT_ALSO_DEVICE cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
cudaError_t cudaDeviceGetPCIBusId(char *busId, int length, int device);
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *busId);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *elements,
                                                 const cudaChannelFormatDesc *format, int device);
cudaError_t cudaDeviceFlushGPUDirectRDMAWrites(cudaFlushGPUDirectRDMAWritesTarget target,
                                               cudaFlushGPUDirectRDMAWritesScope scope);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int from, int to);
cudaError_t cudaDeviceGetHostAtomicCapabilities(unsigned int *capabilities,
                                                const cudaAtomicOperation *operations,
                                                unsigned int count, int device);
cudaError_t cudaDeviceGetP2PAtomicCapabilities(unsigned int *capabilities,
                                               const cudaAtomicOperation *operations,
                                               unsigned int count, int from, int to);

/* Older names, which CUDA 13 removed */
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit);
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *config);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config);

/* Allocation */
__CUWEFT_ALSO_DEVICE cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent);
cudaError_t cudaMallocManaged(void **memory, size_t bytes,
                              unsigned int flags __CUWEFT_OR(cudaMemAttachGlobal));
__CUWEFT_ALSO_DEVICE cudaError_t cudaFree(void *memory);
cudaError_t cudaMallocHost(void **memory, size_t bytes);
cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned int flags);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned int flags);
cudaError_t cudaHostUnregister(void *memory);
cudaError_t cudaHostGetDevicePointer(void **onDevice, void *onHost, unsigned int flags);
cudaError_t cudaHostGetFlags(unsigned int *flags, void *memory);
cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer);

/* Copies and fills */
cudaError_t cudaMemcpy(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind)
    __CUWEFT_STREAMED(cudaMemcpy);
__CUWEFT_ALSO_DEVICE cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t bytes,
                                                 cudaMemcpyKind kind,
                                                 cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpyAsync);
cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t bytes)
    __CUWEFT_STREAMED(cudaMemcpyPeer);
cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t bytes, cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpyPeerAsync);
cudaError_t cudaMemcpyBatchAsync(void *const *dsts, const void *const *srcs, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes *attributes,
                                 size_t *firstCopies, size_t attributeCount, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaMemcpyBatchAsync);
cudaError_t cudaMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) __CUWEFT_STREAMED(cudaMemcpy2D);
__CUWEFT_ALSO_DEVICE cudaError_t cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src,
                                                   size_t srcPitch, size_t width, size_t height,
                                                   cudaMemcpyKind kind,
                                                   cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpy2DAsync);
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) __CUWEFT_STREAMED(cudaMemcpy3D);
__CUWEFT_ALSO_DEVICE cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy,
                                                   cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpy3DAsync);
cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy) __CUWEFT_STREAMED(cudaMemcpy3DPeer);
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy,
                                  cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpy3DPeerAsync);
cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp *copies,
                                   unsigned long long flags, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaMemcpy3DBatchAsync);
cudaError_t cudaMemset(void *memory, int value, size_t bytes) __CUWEFT_STREAMED(cudaMemset);
__CUWEFT_ALSO_DEVICE cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes,
                                                 cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemsetAsync);
cudaError_t cudaMemset2D(void *memory, size_t pitch, int value, size_t width, size_t height)
    __CUWEFT_STREAMED(cudaMemset2D);
__CUWEFT_ALSO_DEVICE cudaError_t cudaMemset2DAsync(void *memory, size_t pitch, int value,
                                                   size_t width, size_t height,
                                                   cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemset2DAsync);
cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent)
    __CUWEFT_STREAMED(cudaMemset3D);
__CUWEFT_ALSO_DEVICE cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value,
                                                   cudaExtent extent,
                                                   cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemset3DAsync);

/* Variables on the device */
cudaError_t cudaGetSymbolAddress(void **address, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol);
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t bytes,
                               size_t offset __CUWEFT_OR(0),
                               cudaMemcpyKind kind __CUWEFT_OR(cudaMemcpyHostToDevice))
    __CUWEFT_STREAMED(cudaMemcpyToSymbol);
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind,
                                    cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpyToSymbolAsync);
cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t bytes,
                                 size_t offset __CUWEFT_OR(0),
                                 cudaMemcpyKind kind __CUWEFT_OR(cudaMemcpyDeviceToHost))
    __CUWEFT_STREAMED(cudaMemcpyFromSymbol);
cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpyFromSymbolAsync);

/* Unified memory */
cudaError_t cudaMemPrefetchAsync(const void *memory, size_t bytes, cudaMemLocation location,
                                 unsigned int flags, cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemPrefetchAsync);
cudaError_t cudaMemPrefetchBatchAsync(void **ranges, size_t *sizes, size_t count,
                                      cudaMemLocation *locations, size_t *firstRanges,
                                      size_t locationCount, unsigned long long flags,
                                      cudaStream_t stream)
    __CUWEFT_STREAMED(cudaMemPrefetchBatchAsync);
cudaError_t cudaMemDiscardBatchAsync(void **ranges, size_t *sizes, size_t count,
                                     unsigned long long flags, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaMemDiscardBatchAsync);
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void **ranges, size_t *sizes, size_t count,
                                                cudaMemLocation *locations, size_t *firstRanges,
                                                size_t locationCount, unsigned long long flags,
                                                cudaStream_t stream)
    __CUWEFT_STREAMED(cudaMemDiscardAndPrefetchBatchAsync);
cudaError_t cudaMemAdvise(const void *memory, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location);
cudaError_t cudaMemRangeGetAttribute(void *value, size_t valueBytes,
                                     cudaMemRangeAttribute attribute, const void *memory,
                                     size_t bytes);
cudaError_t cudaMemRangeGetAttributes(void **values, size_t *valueBytes,
                                      cudaMemRangeAttribute *attributes, size_t count,
                                      const void *memory, size_t bytes);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *memory, size_t bytes __CUWEFT_OR(0),
                                     unsigned int flags __CUWEFT_OR(cudaMemAttachSingle))
    __CUWEFT_STREAMED(cudaStreamAttachMemAsync);

/* Memory pools */
cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaMallocAsync);
cudaError_t cudaMallocFromPoolAsync(void **memory, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) __CUWEFT_STREAMED(cudaMallocFromPoolAsync);
cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream) __CUWEFT_STREAMED(cudaFreeAsync);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytesToKeep);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *accesses,
                                 size_t count);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                                     cudaMemAllocationType type);
cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                              cudaMemAllocationType type);
cudaError_t cudaMemSetMemPool(cudaMemLocation *location, cudaMemAllocationType type,
                              cudaMemPool_t pool);

/* Sharing between processes */
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *memory);
cudaError_t cudaIpcOpenMemHandle(void **memory, cudaIpcMemHandle_t handle, unsigned int flags);
cudaError_t cudaIpcCloseMemHandle(void *memory);
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle);
cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type,
                                               unsigned int flags);
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *handle,
                                                 cudaMemAllocationHandleType type,
                                                 unsigned int flags);
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *exported, void *memory);
cudaError_t cudaMemPoolImportPointer(void **memory, cudaMemPool_t pool,
                                     cudaMemPoolPtrExportData *exported);

/* Arrays */
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height __CUWEFT_OR(0), unsigned int flags __CUWEFT_OR(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned int flags __CUWEFT_OR(0));
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *array,
                                     const cudaChannelFormatDesc *format, cudaExtent extent,
                                     unsigned int levels, unsigned int flags __CUWEFT_OR(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmapped,
                                       unsigned int level);
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned int *flags,
                             cudaArray_t array);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array);
cudaError_t cudaArrayGetPlane(cudaArray_t *plane, cudaArray_t array, unsigned int index);
cudaError_t cudaArrayGetMemoryRequirements(cudaArrayMemoryRequirements *requirements,
                                           cudaArray_t array, int device);
cudaError_t cudaMipmappedArrayGetMemoryRequirements(cudaArrayMemoryRequirements *requirements,
                                                    cudaMipmappedArray_t array, int device);
cudaError_t cudaArrayGetSparseProperties(cudaArraySparseProperties *properties, cudaArray_t array);
cudaError_t cudaMipmappedArrayGetSparseProperties(cudaArraySparseProperties *properties,
                                                  cudaMipmappedArray_t array);

/* Copies of arrays. Columns and widths count bytes. */
cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t column, size_t row, const void *src,
                                size_t srcPitch, size_t width, size_t height, cudaMemcpyKind kind)
    __CUWEFT_STREAMED(cudaMemcpy2DToArray);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t column, size_t row, const void *src,
                                     size_t srcPitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpy2DToArrayAsync);
cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dstPitch, cudaArray_const_t src, size_t column,
                                  size_t row, size_t width, size_t height, cudaMemcpyKind kind)
    __CUWEFT_STREAMED(cudaMemcpy2DFromArray);
cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dstPitch, cudaArray_const_t src,
                                       size_t column, size_t row, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpy2DFromArrayAsync);
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dstColumn, size_t dstRow,
                                     cudaArray_const_t src, size_t srcColumn, size_t srcRow,
                                     size_t width, size_t height,
                                     cudaMemcpyKind kind __CUWEFT_OR(cudaMemcpyDeviceToDevice))
    __CUWEFT_STREAMED(cudaMemcpy2DArrayToArray);
cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t column, size_t row, const void *src,
                              size_t bytes, cudaMemcpyKind kind)
    __CUWEFT_STREAMED(cudaMemcpyToArray);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t column, size_t row, const void *src,
                                   size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpyToArrayAsync);
cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t column, size_t row,
                                size_t bytes, cudaMemcpyKind kind)
    __CUWEFT_STREAMED(cudaMemcpyFromArray);
cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t column, size_t row,
                                     size_t bytes, cudaMemcpyKind kind,
                                     cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaMemcpyFromArrayAsync);
cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t dstColumn, size_t dstRow,
                                   cudaArray_const_t src, size_t srcColumn, size_t srcRow,
                                   size_t bytes,
                                   cudaMemcpyKind kind __CUWEFT_OR(cudaMemcpyDeviceToDevice))
    __CUWEFT_STREAMED(cudaMemcpyArrayToArray);

/* Texture and surface objects */
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling, cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface);

/* Texture and surface references, which CUDA 12 removed */
cudaError_t cudaBindTexture(size_t *offset, const textureReference *texture, const void *memory,
                            const cudaChannelFormatDesc *format, size_t bytes __CUWEFT_OR(~0U));
cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *texture, const void *memory,
                              const cudaChannelFormatDesc *format, size_t width, size_t height,
                              size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference *texture, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format);
cudaError_t cudaBindTextureToMipmappedArray(const textureReference *texture,
                                            cudaMipmappedArray_const_t array,
                                            const cudaChannelFormatDesc *format);
cudaError_t cudaUnbindTexture(const textureReference *texture);
cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *texture);
cudaError_t cudaGetTextureReference(const textureReference **texture, const void *symbol);
cudaError_t cudaBindSurfaceToArray(const surfaceReference *surface, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format);
cudaError_t cudaGetSurfaceReference(const surfaceReference **surface, const void *symbol);

/* Streams */
cudaError_t cudaStreamCreate(cudaStream_t *stream);
__CUWEFT_ALSO_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream,
                                                           unsigned int flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority);
__CUWEFT_ALSO_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream) __CUWEFT_STREAMED(cudaStreamSynchronize);
cudaError_t cudaStreamQuery(cudaStream_t stream) __CUWEFT_STREAMED(cudaStreamQuery);
__CUWEFT_ALSO_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                                     unsigned int flags __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaStreamWaitEvent);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned int flags)
    __CUWEFT_STREAMED(cudaStreamAddCallback);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData)
    __CUWEFT_STREAMED(cudaLaunchHostFunc);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags)
    __CUWEFT_STREAMED(cudaStreamGetFlags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
    __CUWEFT_STREAMED(cudaStreamGetPriority);
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
    __CUWEFT_STREAMED(cudaStreamGetId);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
    __CUWEFT_STREAMED(cudaStreamGetDevice);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue *value)
    __CUWEFT_STREAMED(cudaStreamGetAttribute);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value)
    __CUWEFT_STREAMED(cudaStreamSetAttribute);
cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src)
    __CUWEFT_STREAMED(cudaStreamCopyAttributes);

/* Events */
cudaError_t cudaEventCreate(cudaEvent_t *event);
__CUWEFT_ALSO_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags);
__CUWEFT_ALSO_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t event);
__CUWEFT_ALSO_DEVICE cudaError_t cudaEventRecord(cudaEvent_t event,
                                                 cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaEventRecord);
__CUWEFT_ALSO_DEVICE cudaError_t cudaEventRecordWithFlags(cudaEvent_t event,
                                                          cudaStream_t stream __CUWEFT_OR(0),
                                                          unsigned int flags __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaEventRecordWithFlags);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);

/* Kernels. Each `kernel` is the address of a __global__ function, or a cudaKernel_t. */
cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaLaunchKernel);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) __CUWEFT_STREAMED(cudaLaunchKernelExC);
cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaLaunchCooperativeKernel);
cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams *launches, unsigned int count,
                                                   unsigned int flags __CUWEFT_OR(0));
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel);
cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config);
cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config);
cudaError_t cudaFuncGetName(const char **name, const void *kernel);
cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *bytes);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel);
cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned int flags);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int blockSize);
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *kernel,
                                                 const cudaLaunchConfig_t *config);
cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
                                           const cudaLaunchConfig_t *config);

/* Libraries of device code */
cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, cudaJitOption *jitOptions,
                                void **jitValues, unsigned int jitCount, cudaLibraryOption *options,
                                void **values, unsigned int count);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    cudaJitOption *jitOptions, void **jitValues,
                                    unsigned int jitCount, cudaLibraryOption *options,
                                    void **values, unsigned int count);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetGlobal(void **address, size_t *bytes, cudaLibrary_t library,
                                 const char *name);
cudaError_t cudaLibraryGetManaged(void **address, size_t *bytes, cudaLibrary_t library,
                                  const char *name);
cudaError_t cudaLibraryGetUnifiedFunction(void **address, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetKernelCount(unsigned int *count, cudaLibrary_t library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned int count,
                                        cudaLibrary_t library);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device);

/* Capturing a stream's work as a graph */
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
    __CUWEFT_STREAMED(cudaStreamBeginCapture);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode)
    __CUWEFT_STREAMED(cudaStreamBeginCaptureToGraph);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
    __CUWEFT_STREAMED(cudaStreamEndCapture);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status)
    __CUWEFT_STREAMED(cudaStreamIsCapturing);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id __CUWEFT_OR(0),
                                     cudaGraph_t *graph __CUWEFT_OR(0),
                                     const cudaGraphNode_t **after __CUWEFT_OR(0),
                                     const cudaGraphEdgeData **edges __CUWEFT_OR(0),
                                     size_t *count __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaStreamGetCaptureInfo);
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                const cudaGraphEdgeData *edges, size_t count,
                                                unsigned int flags __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaStreamUpdateCaptureDependencies);
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode);

/* The shape of a graph */
cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *twin, cudaGraphNode_t node,
                                     cudaGraph_t clone);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edges, size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edges, size_t *count);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned int flags);

/* Adding nodes. Each goes after `count` others. */
cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                             const cudaGraphEdgeData *edges, size_t count,
                             cudaGraphNodeParams *params);
cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t count);
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *params);
cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemcpy3DParms *params);
cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count, void *dst,
                                     const void *src, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *after, size_t count,
                                           const void *symbol, const void *src, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *after, size_t count, void *dst,
                                             const void *symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemsetParams *params);
cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const cudaHostNodeParams *params);
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t count,
                                       cudaGraph_t child);
cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *after, size_t count,
                                        cudaEvent_t event);
cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *after, size_t count,
                                      cudaEvent_t event);
cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count,
                                     cudaMemAllocNodeParams *params);
cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *after, size_t count, void *memory);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned int defaultValue __CUWEFT_OR(0),
                                             unsigned int flags __CUWEFT_OR(0));

/* Reading and changing nodes */
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst, cudaGraphNode_t src);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params);
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *params);
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind);
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *params);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *params);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *params);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *params);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event);
cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event);
cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *address);

/* Executable graphs */
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags __CUWEFT_OR(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags __CUWEFT_OR(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params)
    __CUWEFT_STREAMED(cudaGraphInstantiateWithParams);
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaGraphUpload);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
    __CUWEFT_STREAMED(cudaGraphLaunch);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result);
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams *params);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *params);
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *params);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t bytes,
                                               cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable,
                                                     cudaGraphNode_t node, const void *symbol,
                                                     const void *src, size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                       cudaGraphNode_t node, void *dst,
                                                       const void *symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams *params);
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams *params);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child);
cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event);
cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned int *enabled);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned int enabled);

/* What graphs own */
cudaError_t cudaDeviceGraphMemTrim(int device);
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *resource, cudaHostFn_t destroy,
                                 unsigned int references, unsigned int flags);
cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count __CUWEFT_OR(1));
cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count __CUWEFT_OR(1));
cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned int count __CUWEFT_OR(1),
                                      unsigned int flags __CUWEFT_OR(0));
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                       unsigned int count __CUWEFT_OR(1));

/* Graphics resources. cuda_gl_interop.h registers them. */
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned int flags);
cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaGraphicsMapResources);
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(cudaGraphicsUnmapResources);
cudaError_t cudaGraphicsResourceGetMappedPointer(void **memory, size_t *bytes,
                                                 cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
                                                  cudaGraphicsResource_t resource,
                                                  unsigned int index, unsigned int level);
cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *array,
                                                        cudaGraphicsResource_t resource);

/* Memory and semaphores of Vulkan and Direct3D */
cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *memory,
                                     const cudaExternalMemoryHandleDesc *handle);
cudaError_t cudaExternalMemoryGetMappedBuffer(void **buffer, cudaExternalMemory_t memory,
                                              const cudaExternalMemoryBufferDesc *part);
cudaError_t
cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t *array, cudaExternalMemory_t memory,
                                          const cudaExternalMemoryMipmappedArrayDesc *part);
cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory);
cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
                                        const cudaExternalSemaphoreHandleDesc *handle);
cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                              const cudaExternalSemaphoreSignalParams *params,
                                              unsigned int count,
                                              cudaStream_t stream __CUWEFT_OR(0));
cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                            const cudaExternalSemaphoreWaitParams *params,
                                            unsigned int count, cudaStream_t stream __CUWEFT_OR(0));
cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore);
cudaError_t
cudaGraphAddExternalSemaphoresSignalNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                         const cudaGraphNode_t *after, size_t count,
                                         const cudaExternalSemaphoreSignalNodeParams *params);
cudaError_t
cudaGraphExternalSemaphoresSignalNodeGetParams(cudaGraphNode_t node,
                                               cudaExternalSemaphoreSignalNodeParams *params);
cudaError_t
cudaGraphExternalSemaphoresSignalNodeSetParams(cudaGraphNode_t node,
                                               const cudaExternalSemaphoreSignalNodeParams *params);
cudaError_t cudaGraphExecExternalSemaphoresSignalNodeSetParams(
    cudaGraphExec_t executable, cudaGraphNode_t node,
    const cudaExternalSemaphoreSignalNodeParams *params);
cudaError_t
cudaGraphAddExternalSemaphoresWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t count,
                                       const cudaExternalSemaphoreWaitNodeParams *params);
cudaError_t
cudaGraphExternalSemaphoresWaitNodeGetParams(cudaGraphNode_t node,
                                             cudaExternalSemaphoreWaitNodeParams *params);
cudaError_t
cudaGraphExternalSemaphoresWaitNodeSetParams(cudaGraphNode_t node,
                                             const cudaExternalSemaphoreWaitNodeParams *params);
cudaError_t
cudaGraphExecExternalSemaphoresWaitNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 const cudaExternalSemaphoreWaitNodeParams *params);
cudaError_t cudaDeviceGetNvSciSyncAttributes(void *attributes, int device, int flags);

/* The driver's log and notifications */
cudaError_t cudaLogsRegisterCallback(cudaLogsCallback_t callback, void *userData,
                                     cudaLogsCallbackHandle *handle);
cudaError_t cudaLogsUnregisterCallback(cudaLogsCallbackHandle handle);
cudaError_t cudaLogsCurrent(cudaLogIterator *iterator, unsigned int flags);
cudaError_t cudaLogsDumpToFile(cudaLogIterator *iterator, const char *path, unsigned int flags);
cudaError_t cudaLogsDumpToMemory(cudaLogIterator *iterator, char *buffer, size_t *bytes,
                                 unsigned int flags);
cudaError_t cudaDeviceRegisterAsyncNotification(int device, cudaAsyncCallback callback,
                                                void *userData, cudaAsyncCallbackHandle_t *handle);
cudaError_t cudaDeviceUnregisterAsyncNotification(int device, cudaAsyncCallbackHandle_t handle);

/* Clang turns <<<...>>> into a call of this, and then of the kernel's stub. */
unsigned int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes __CUWEFT_OR(0),
                                         cudaStream_t stream __CUWEFT_OR(0))
    __CUWEFT_STREAMED(__cudaPushCallConfiguration);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* For code that needs each name to be one function. */
#ifndef CUWEFT_NO_OLDER_SIGNATURES
#include "cuweft/runtime/older_signatures.h"
#endif
