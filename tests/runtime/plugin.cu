// A shared library with device code, for hosts.cu to open and close.
__device__ int calls = 10;
__global__ void count() { ++calls; }

extern "C" int countCall() {
  int value = -1;
  count<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, calls, sizeof value);
  return value;
}
