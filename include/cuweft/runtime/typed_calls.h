/* The runtime's C++ overloads, which take typed pointers, variables and kernels. Part of
 * cuda_runtime.h. They are static because what they call depends on the source's default stream. */
#pragma once

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned int flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

/* Memory */

template <class T>
__CUWEFT_ALSO_DEVICE static inline cudaError_t cudaMalloc(T **memory, size_t bytes) {
  return ::cudaMalloc((void **)memory, bytes);
}

template <class T>
static inline cudaError_t cudaMallocPitch(T **memory, size_t *pitch, size_t width, size_t height) {
  return ::cudaMallocPitch((void **)memory, pitch, width, height);
}

template <class T>
static inline cudaError_t cudaMallocManaged(T **memory, size_t bytes,
                                            unsigned int flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void **)memory, bytes, flags);
}

template <class T>
static inline cudaError_t cudaHostAlloc(T **memory, size_t bytes, unsigned int flags) {
  return ::cudaHostAlloc((void **)memory, bytes, flags);
}

template <class T>
static inline cudaError_t cudaMallocHost(T **memory, size_t bytes,
                                         unsigned int flags = cudaHostAllocDefault) {
  return ::cudaHostAlloc((void **)memory, bytes, flags);
}

template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T **onDevice, void *onHost, unsigned int flags) {
  return ::cudaHostGetDevicePointer((void **)onDevice, onHost, flags);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T **memory, size_t bytes, cudaStream_t stream) {
  return ::cudaMallocAsync((void **)memory, bytes, stream);
}

template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T **memory, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void **)memory, bytes, pool, stream);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T **memory, size_t bytes, cudaMemPool_t pool,
                                          cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void **)memory, bytes, pool, stream);
}

template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *memory, size_t bytes = 0,
                                                   unsigned int flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(stream, (void *)memory, bytes, flags);
}

/* Variables on the device */

#define __CUWEFT_SYMBOL ((const void *)__builtin_addressof(symbol))

template <class T> static inline cudaError_t cudaGetSymbolAddress(void **address, const T &symbol) {
  return ::cudaGetSymbolAddress(address, __CUWEFT_SYMBOL);
}

template <class T> static inline cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) {
  return ::cudaGetSymbolSize(bytes, __CUWEFT_SYMBOL);
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *src, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol(__CUWEFT_SYMBOL, src, bytes, offset, kind);
}

template <class T>
static inline cudaError_t
cudaMemcpyToSymbolAsync(const T &symbol, const void *src, size_t bytes, size_t offset = 0,
                        cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync(__CUWEFT_SYMBOL, src, bytes, offset, kind, stream);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void *dst, const T &symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(dst, __CUWEFT_SYMBOL, bytes, offset, kind);
}

template <class T>
static inline cudaError_t
cudaMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t bytes, size_t offset = 0,
                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(dst, __CUWEFT_SYMBOL, bytes, offset, kind, stream);
}

/* The calls that make and change a copy node differ only in the arguments that name the node. */
#define __CUWEFT_LIST(...) __VA_ARGS__
#define __CUWEFT_SYMBOL_NODES(call, parameters, ...)                                               \
  template <class T>                                                                               \
  static inline cudaError_t call##ToSymbol(__CUWEFT_LIST parameters, const T &symbol,              \
                                           const void *src, size_t bytes, size_t offset,           \
                                           cudaMemcpyKind kind) {                                  \
    return ::call##ToSymbol(__VA_ARGS__, __CUWEFT_SYMBOL, src, bytes, offset, kind);               \
  }                                                                                                \
  template <class T>                                                                               \
  static inline cudaError_t call##FromSymbol(__CUWEFT_LIST parameters, void *dst, const T &symbol, \
                                             size_t bytes, size_t offset, cudaMemcpyKind kind) {   \
    return ::call##FromSymbol(__VA_ARGS__, dst, __CUWEFT_SYMBOL, bytes, offset, kind);             \
  }

// clang-format off
__CUWEFT_SYMBOL_NODES(cudaGraphAddMemcpyNode,
                      (cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count),
                      node, graph, after, count)
__CUWEFT_SYMBOL_NODES(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t node), node)
__CUWEFT_SYMBOL_NODES(cudaGraphExecMemcpyNodeSetParams,
                      (cudaGraphExec_t executable, cudaGraphNode_t node), executable, node)
// clang-format on

#undef __CUWEFT_SYMBOL_NODES
#undef __CUWEFT_LIST
#undef __CUWEFT_SYMBOL

/* Kernels */

template <class T>
static inline cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                           size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}

template <class T>
static inline cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block,
                                                      void **arguments, size_t sharedBytes = 0,
                                                      cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedBytes,
                                       stream);
}

template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
static inline cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class T>
static inline cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config) {
  return ::cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class T> static inline cudaError_t cudaFuncGetName(const char **name, T *kernel) {
  return ::cudaFuncGetName(name, (const void *)kernel);
}

template <class T> static inline cudaError_t cudaGetKernel(cudaKernel_t *handle, T *kernel) {
  return ::cudaGetKernel(handle, (const void *)kernel);
}

template <class T>
static inline cudaError_t cudaLibraryGetGlobal(T **address, size_t *bytes, cudaLibrary_t library,
                                               const char *name) {
  return ::cudaLibraryGetGlobal((void **)address, bytes, library, name);
}

template <class T>
static inline cudaError_t cudaLibraryGetManaged(T **address, size_t *bytes, cudaLibrary_t library,
                                                const char *name) {
  return ::cudaLibraryGetManaged((void **)address, bytes, library, name);
}

#if __cplusplus >= 201103L

namespace __cuweft {

template <class... Parameters>
static inline cudaError_t launchWith(const cudaLaunchConfig_t *config, const void *kernel,
                                     Parameters &&...values) {
  void *arguments[] = {(void *)__builtin_addressof(values)..., nullptr};
  return ::cudaLaunchKernelExC(config, kernel, arguments);
}

template <class T> void destroy(void *object) { delete static_cast<T *>(object); }

} // namespace __cuweft

template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                             void (*kernel)(Parameters...),
                                             Arguments &&...arguments) {
  /* The call converts each argument to its parameter's type. */
  return [=](Parameters... converted) {
    return __cuweft::launchWith(config, (const void *)kernel, converted...);
  }(static_cast<Arguments &&>(arguments)...);
}

template <class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel,
                                             Arguments &&...arguments) {
  return __cuweft::launchWith(config, kernel, arguments...);
}

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *resource,
                                               unsigned int references, unsigned int flags) {
  return ::cudaUserObjectCreate(object, resource, __cuweft::destroy<T>, references, flags);
}

#endif
