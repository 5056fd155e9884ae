// Null pointers, null handles and impossible values, across the runtime.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void nothing() {}

int main() {
  int number;
  size_t bytes;
  float ms;
  char busId[32];
  void *memory;
  cudaArray_t array;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaMemPool_t pool;
  cudaPitchedPtr box;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaGraphCreate(&graph, 0);
  SHOW(cudaGetDevice(nullptr));
  SHOW(cudaDriverGetVersion(nullptr));
  SHOW(cudaRuntimeGetVersion(nullptr));
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  SHOW(cudaGetDeviceFlags(nullptr));
  SHOW(cudaSetDeviceFlags(0x100));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  SHOW(cudaChooseDevice(&number, nullptr));
  SHOW(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  SHOW(cudaDeviceGetLimit(&bytes, (cudaLimit)99));
  SHOW(cudaDeviceSetCacheConfig((cudaFuncCache)9));
  SHOW(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  SHOW(cudaDeviceGetPCIBusId(busId, sizeof busId, 99));
  SHOW(cudaDeviceGetByPCIBusId(&number, "nonsense"));
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 99));
  SHOW(cudaDeviceEnablePeerAccess(99, 0));
  SHOW(cudaDeviceDisablePeerAccess(99));
  SHOW(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 0));
  SHOW(cudaMemGetInfo(nullptr, &bytes));
  SHOW(cudaMallocHost((void **)nullptr, 16));
  SHOW(cudaMallocPitch(&memory, nullptr, 16, 16));
  SHOW(cudaMallocPitch(&memory, &bytes, 0, 16));
  SHOW(cudaMalloc3D(&box, make_cudaExtent(0, 0, 0)));
  SHOW(cudaMallocAsync(&memory, 0, 0));
  SHOW(cudaFreeAsync(nullptr, 0));
  SHOW(cudaFreeAsync(&number, 0));
  SHOW(cudaHostRegister(nullptr, 16, 0));
  SHOW(cudaHostUnregister(nullptr));
  SHOW(cudaHostGetDevicePointer(&memory, &number, 0));
  SHOW(cudaPointerGetAttributes(nullptr, &number));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
  SHOW(cudaMemPoolTrimTo(nullptr, 0));
  SHOW(cudaMemcpy3D(nullptr));
  SHOW(cudaMemcpyToSymbol((const void *)nullptr, &number, 4));
  SHOW(cudaGetSymbolSize(&bytes, (const void *)nullptr));
  SHOW(cudaMallocArray(&array, nullptr, 4, 4));
  SHOW(cudaMallocArray(&array, &format, 0, 0));
  SHOW(cudaMallocArray(&array, &format, 4, 4, cudaArrayLayered));
  SHOW(cudaArrayGetInfo(&format, nullptr, nullptr, nullptr));
  SHOW(cudaStreamCreate(nullptr));
  SHOW(cudaStreamDestroy(cudaStreamPerThread));
  SHOW(cudaStreamGetFlags(0, nullptr));
  SHOW(cudaStreamWaitEvent(0, nullptr));
  SHOW(cudaLaunchHostFunc(0, nullptr, nullptr));
  SHOW(cudaStreamAddCallback(0, nullptr, nullptr, 0));
  SHOW(cudaEventCreate(nullptr));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventQuery(nullptr));
  SHOW(cudaEventSynchronize(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaEventElapsedTime(&ms, nullptr, nullptr));
  SHOW(cudaFuncGetAttributes(nullptr, nothing));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, nothing, 32, 0));
  SHOW(cudaGraphCreate(nullptr, 0));
  SHOW(cudaGraphCreate(&graph, 1));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, nullptr));
  SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  SHOW(cudaGraphInstantiate(&executable, nullptr));
  SHOW(cudaGraphLaunch(nullptr, 0));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaDeviceSynchronize());
}
