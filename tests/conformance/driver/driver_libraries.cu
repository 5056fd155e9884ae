// Driver API: a library's kernels and variables in two contexts, and packed arguments of the wrong size.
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

const char *ptx = R"(
.version 8.0
.target sm_80
.address_size 64
.visible .global .u32 total = 5;
.visible .entry add(.param .u32 amount, .param .u32 unused) {
  .reg .u32 value;
  ld.param.u32 value, [amount];
  red.global.add.u32 [total], value;
}
.visible .entry idle() { ret; }
)";

unsigned total(CUlibrary library) {
  CUdeviceptr address;
  unsigned value = 0;
  cuLibraryGetGlobal(&address, nullptr, library, "total");
  cuMemcpyDtoH(&value, address, sizeof value);
  return value;
}

int main() {
  CUlibrary library;
  CUkernel kernel;
  CUfunction function;
  CUmodule module;
  CUcontext first, second;
  CUdeviceptr address;
  unsigned count, amounts[4] = {10};
  void *arguments[] = {amounts, amounts};
  cuInit(0);
  SHOW(cuLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernel(&kernel, library, "missing"));
  SHOW(cuLibraryGetKernel(&kernel, library, "add"));
  SHOW(cuLibraryGetKernelCount(&count, library));
  printf("%u kernels\n", count);
  SHOW(cuKernelGetFunction(&function, kernel));
  cuCtxCreate(&first, nullptr, 0, 0);
  SHOW(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuKernelGetFunction(&function, kernel));
  SHOW(cuLibraryGetManaged(&address, nullptr, library, "total"));
  SHOW(cuLibraryGetModule(&module, library));
  SHOW(cuModuleUnload(module));
  cuCtxCreate(&second, nullptr, 0, 0);
  SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  printf("in the second context %u\n", total(library));
  cuCtxDestroy(second);
  printf("in the first %u\n", total(library));
  for (size_t bytes : {4, 8, 16}) {
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, amounts, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
    printf("%zu bytes of arguments: %s\n", bytes, nameOf(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra)));
  }
  size_t bytes;
  for (int blocks : {1, 8, 32, 33}) {
    bytes = 0;
    CUresult result = cuOccupancyAvailableDynamicSMemPerBlock(&bytes, function, blocks, 32);
    printf("%d blocks: %s, %zu dynamic shared bytes each\n", blocks, nameOf(result), bytes);
  }
  for (int percent : {0, 25, 50}) {
    int blocks;
    cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, percent);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 32, 8192);
    printf("carveout %d: %d blocks", percent, blocks);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, 32, 0);
    printf(", or %d with no shared memory\n", blocks);
  }
  SHOW(cuLibraryUnload(library));
}
