// flags: -lcuda
// Which calls a capture refuses. Each line has the call's result and the capture's, in the global mode and in the relaxed one.
#include "graphs.h"

#include <cuda.h>

__device__ int variable;

template <class Call> void captured(const char *what, Call call) {
  for (const cudaStreamCaptureMode mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeRelaxed}) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamBeginCapture(stream, mode);
    printf("%3d", int(call(stream)));
    printf(" %3d, ", cudaStreamEndCapture(stream, &graph));
    cudaDeviceSynchronize();
  }
  printf("%s\n", what);
}
#define CAPTURED(...) captured(#__VA_ARGS__, [&](cudaStream_t s) { return __VA_ARGS__; })

template <class T> T next(std::vector<T> &made) {
  const T last = made.back();
  return made.pop_back(), last;
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  static char pageable[64];
  alignas(4096) static char pages[4][4096];
  char *a, *pinned;
  void *memory;
  size_t size;
  int number, page = 0;
  unsigned flags;
  unsigned long long id;
  CUcontext context;
  cudaStream_t other;
  cudaEvent_t event;
  cudaMemPool_t pool, madePool;
  cudaArray_t array;
  cudaTextureObject_t texture;
  cudaFuncAttributes attributes;
  cudaPointerAttributes facts;
  cudaIpcMemHandle_t handle;
  cudaGraphExec_t instance;
  cudaGraphExecUpdateResultInfo info;
  CUmodule module;
  cudaMalloc(&a, 4096), cudaMallocHost(&pinned, 64), cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking), cudaEventCreate(&event);
  cudaDeviceGetDefaultMemPool(&pool, 0), cuCtxGetCurrent(&context), cudaEventRecord(event), cudaDeviceSynchronize();
  const cudaGraph_t graph = CAPTURE(nothing<<<1, 1, 0, s>>>());
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
  const cudaTextureDesc sampling = {};
  const cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice}};
  cudaResourceDesc line = {cudaResourceTypeLinear};
  line.res.linear = {a, format, 64};
  std::vector<cudaGraphExec_t> instances = {instanceOf(graph), instanceOf(graph)};
  std::vector<cudaTextureObject_t> textures(2);
  std::vector<cudaMemPool_t> pools(2);
  std::vector<CUmodule> modules(2);
  std::vector<void *> pooled(2), registered = {pages[2], pages[3]};
  const char ptx[] = ".version 8.0\n.target sm_90\n.address_size 64\n.entry a() { ret; }\n";
  for (int i : {0, 1}) {
    cudaCreateTextureObject(&textures[i], &line, &sampling, nullptr), cudaMemPoolCreate(&pools[i], &properties);
    cuModuleLoadData(&modules[i], ptx), cudaMallocAsync(&pooled[i], 64, other), cudaHostRegister(registered[i], 4096, 0);
  }
  instance = instanceOf(graph), cudaDeviceSynchronize();
  const cudaMemcpy3DPeerParms peer = {nullptr, {}, {a, 8, 8, 1}, 0, nullptr, {}, {a + 64, 8, 8, 1}, 0, {8, 1, 1}};

  CAPTURED(cudaMemcpyPeerAsync(a, 0, a + 8, 0, 8, s));
  CAPTURED(cuMemcpyPeerAsync(CUdeviceptr(a), context, CUdeviceptr(a + 8), context, 8, s));
  CAPTURED(cudaMemcpy3DPeerAsync(&peer, s));
  CAPTURED(cudaStreamGetFlags(s, &flags));
  CAPTURED(cuStreamGetFlags(s, &flags));
  CAPTURED(cudaStreamGetFlags(other, &flags));
  CAPTURED(cudaStreamGetId(s, &id));
  CAPTURED(cuStreamGetId(s, &id));
  CAPTURED(cudaStreamGetDevice(s, &number));
  CAPTURED(cuStreamGetDevice(s, &number));
  CAPTURED(cuStreamGetCtx(s, &context));
  CAPTURED(cudaStreamCopyAttributes(s, other));
  CAPTURED(cudaFree(nullptr));
  CAPTURED(cuMemFree(0));
  CAPTURED(cudaFreeHost(nullptr));
  CAPTURED(cudaFreeArray(nullptr));
  CAPTURED(cudaMalloc(&memory, 0));
  CAPTURED(cudaMemcpy(a, pageable, 8, cudaMemcpyDefault));
  CAPTURED(cudaMemcpy(pageable, a, 8, cudaMemcpyDefault));
  CAPTURED(cudaMemcpyToSymbol(variable, pageable, 4));
  CAPTURED(cudaMemset(a, 0, 8));
  CAPTURED(cudaMemcpyAsync(pageable, a, 8, cudaMemcpyDefault, other));
  CAPTURED(cudaStreamSynchronize(other));
  CAPTURED(cudaStreamSynchronize(0));
  CAPTURED(cudaEventElapsedTime((float *)&number, event, event));
  CAPTURED(cudaMallocAsync(&memory, 64, other));
  CAPTURED(cudaFreeAsync(next(pooled), other));
  CAPTURED(cudaMemPoolTrimTo(pool, 0));
  CAPTURED(cudaMemPoolCreate(&madePool, &properties));
  CAPTURED(cudaMemPoolDestroy(next(pools)));
  CAPTURED(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &id));
  CAPTURED(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &(id = 0)));
  CAPTURED(cudaDeviceGetDefaultMemPool(&pool, 0));
  CAPTURED(cudaDeviceGetMemPool(&pool, 0));
  CAPTURED(cudaDeviceSetMemPool(0, pool));
  CAPTURED(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  CAPTURED(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  CAPTURED(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CAPTURED(cudaHostRegister(pages[page++], 4096, 0));
  CAPTURED(cudaHostUnregister(next(registered)));
  CAPTURED(cudaHostGetDevicePointer(&memory, pinned, 0));
  CAPTURED(cudaPointerGetAttributes(&facts, a));
  CAPTURED(cudaGetSymbolAddress(&memory, variable));
  CAPTURED(cudaIpcGetMemHandle(&handle, a));
  CAPTURED(cudaMallocArray(&array, &format, 8, 8));
  CAPTURED(cudaCreateTextureObject(&texture, &line, &sampling, nullptr));
  CAPTURED(cudaDestroyTextureObject(next(textures)));
  CAPTURED(cudaFuncGetAttributes(&attributes, nothing));
  CAPTURED(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16));
  CAPTURED(cuModuleLoadData(&module, ptx));
  CAPTURED(cuModuleUnload(next(modules)));
  CAPTURED(cudaGraphInstantiate(&instance, graph));
  CAPTURED(cudaGraphExecUpdate(instance, graph, &info));
  CAPTURED(cudaGraphLaunch(instance, other));
  CAPTURED(cudaGraphUpload(instance, other));
  CAPTURED(cudaGraphExecDestroy(next(instances)));
}
