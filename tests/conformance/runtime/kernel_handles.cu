// Kernels named by handles, libraries loaded by the runtime, and launches inside the arguments of a launch.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int variable;
extern "C" __global__ void append(char, int *number, int digit) { *number = *number * 10 + digit; }
void notAKernel() {}

const char *const ptx = R"(.version 8.0
.target sm_75
.address_size 64
.visible .global .u32 answer = 42;
.visible .entry fetch(.param .u64 out) {
  .reg .u64 %a;
  .reg .u32 %v;
  ld.param.u64 %a, [out];
  ld.global.u32 %v, [answer];
  st.u32 [%a], %v;
  ret;
})";

int *number;

int appendOne() {
  append<<<1, 1>>>(0, number, 1);
  return 2;
}

int main() {
  cudaMallocHost(&number, sizeof(int));
  *number = 0;
  append<<<1, 1>>>(0, number, appendOne());

  cudaKernel_t handle;
  cudaFuncAttributes attributes;
  const char *name;
  size_t offset, bytes;
  char unused = 0;
  int digit = 3, blocks;
  void *arguments[] = {&unused, &number, &digit};
  SHOW(cudaGetKernel(&handle, append));
  SHOW(cudaLaunchKernel((void *)handle, 1, 1, arguments, 0, 0));
  SHOW(cudaFuncGetAttributes(&attributes, (void *)handle));
  SHOW(cudaFuncGetName(&name, append));
  SHOW(cudaFuncGetParamInfo((void *)append, 2, &offset, &bytes));
  SHOW(cudaFuncGetParamInfo((void *)append, 3, &offset, &bytes));
  SHOW(cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000, 0));
  append<<<1, 1, 60000>>>(0, number, 4);
  SHOW(cudaDeviceSynchronize());
  cudaFuncGetParamInfo((void *)append, 2, &offset, &bytes);
  printf("%s: number %d, last parameter at %zu with %zu bytes\n", name, *number, offset, bytes);

  SHOW(cudaLaunchKernel((void *)nullptr, 1, 1, arguments, 0, 0));
  SHOW(cudaLaunchKernel((void *)append, 1, 1, nullptr, 0, 0));
  SHOW(cudaLaunchKernel((void *)append, 1, 1, arguments, 1ull << 40, 0));
  SHOW(cudaFuncGetAttributes(&attributes, notAKernel));
  SHOW(cudaFuncSetAttribute(notAKernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
  SHOW(cudaFuncSetAttribute(append, (cudaFuncAttribute)0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, notAKernel, 32, 0));
  SHOW(cudaGetKernel(&handle, notAKernel));
  SHOW(cudaGetSymbolSize(&bytes, (const void *)append));

  cudaLibrary_t library;
  void *answer;
  SHOW(cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cudaLibraryGetKernel(&handle, library, "missing"));
  SHOW(cudaLibraryGetKernel(&handle, library, "fetch"));
  SHOW(cudaLibraryGetGlobal(&answer, &bytes, library, "answer"));
  SHOW(cudaLaunchKernel((void *)handle, 1, 1, arguments + 1, 0, 0));
  cudaDeviceSynchronize();
  printf("fetched %d from %zu bytes\n", *number, bytes);
  SHOW(cudaLibraryUnload(library));
}
