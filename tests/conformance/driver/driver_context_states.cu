// Driver API: calls on contexts that are destroyed, reset or not current, and the limits of a context.
// flags: -lcuda
#include <atomic>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <thread>
#include <unistd.h>

const char *nameOf(CUresult result) {
  const char *name = "unknown";
  cuGetErrorName(result, &name);
  return name;
}
#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, nameOf(__VA_ARGS__))

int main() {
  CUcontext primary, own, current;
  CUdeviceptr memory;
  CUdevice device;
  CUstream stream;
  CUevent event;
  unsigned flags;
  int active;
  size_t value;
  unsigned long long before, after;
  cuInit(0);
  SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_MAP_HOST));
  SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxSetCurrent(primary);
  cuCtxGetFlags(&flags);
  printf("flags %u\n", flags);
  SHOW(cuCtxGetApiVersion(primary, &flags));
  printf("version %u\n", flags);
  SHOW(cuCtxDestroy(primary));
  cuCtxSetCurrent(primary);
  cuCtxGetId(nullptr, &before);
  SHOW(cuDevicePrimaryCtxReset(0));
  cuDevicePrimaryCtxGetState(0, &flags, &active);
  cuCtxGetCurrent(&current);
  printf("after a reset: flags %u, active %d, current %d\n", flags, active, current == primary);
  SHOW(cuMemAlloc(&memory, 16));
  SHOW(cuCtxGetDevice(&device));
  SHOW(cuCtxGetFlags(&flags));
  SHOW(cuCtxGetId(nullptr, &after));
  SHOW(cuCtxGetApiVersion(primary, &flags));
  SHOW(cuDevicePrimaryCtxRetain(&current, 0));
  cuCtxGetId(nullptr, &after);
  printf("same handle %d, same id %d\n", current == primary, before == after);

  for (int limit = 0; limit <= CU_LIMIT_MAX_L2_FETCH_GRANULARITY; limit++) {
    value = 0;
    CUresult result = cuCtxGetLimit(&value, (CUlimit)limit);
    printf("limit %d: %s, %zu\n", limit, nameOf(result), limit == CU_LIMIT_PRINTF_FIFO_SIZE ? value >> 20 : value);
  }
  SHOW(cuCtxSetLimit(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 4));
  SHOW(cuCtxSetLimit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 256));
  SHOW(cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 1ull << 40));
  SHOW(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 1001));
  cuCtxGetLimit(&value, CU_LIMIT_STACK_SIZE);
  printf("stack %zu\n", value);

  cuStreamCreate(&stream, 0);
  cuEventCreate(&event, 0);
  cuMemAlloc(&memory, 16);
  SHOW(cuCtxCreate(&own, nullptr, 0x1000, 0));
  SHOW(cuCtxCreate(&own, nullptr, 0, 0));
  SHOW(cuCtxEnablePeerAccess(primary, 0));
  SHOW(cuEventRecord(event, nullptr));
  SHOW(cuEventRecord(event, stream));
  SHOW(cuStreamWaitEvent(nullptr, event, 0));
  SHOW(cuMemsetD8(memory, 1, 16));
  std::thread([&] {
    cuCtxSetCurrent(own);
    std::thread([&] { SHOW(cuCtxDestroy(own)); }).join();
    SHOW(cuCtxSynchronize());
  }).join();
  cuCtxPopCurrent(nullptr);
  cuCtxPopCurrent(nullptr);
  puts("-- with no context");
  SHOW(cuStreamSynchronize(stream));
  SHOW(cuStreamSynchronize(nullptr));
  SHOW(cuEventQuery(event));
  SHOW(cuMemFree(memory));
  SHOW(cuStreamDestroy(stream));
}
