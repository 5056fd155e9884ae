// One thread of the host waits for its stream, and meanwhile another overwrites a kernel's input.
// kind: race
#include <chrono>
#include <thread>

__global__ void twice(const int *in, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i]; // <- here
}

__global__ void awaitFlag(const volatile int *flag) {
  while (!*flag) {}
}

int main() {
  const int n = 1 << 18;
  int *in, *out, *flag;
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  for (int **array : {&in, &out, &flag}) {
    cudaMalloc(array, n * sizeof(int));
    cudaMemset(*array, 0, n * sizeof(int));
  }
  twice<<<n / 256, 256, 0, streams[0]>>>(in, out);
  std::thread other([&] {
    // The race is there however long this is. The kernel should have ended by then.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
#ifndef FIXED
    cudaMemsetAsync(in + n - 1, 1, sizeof(int), streams[1]);
#endif
    cudaMemsetAsync(flag, 1, sizeof(int), streams[1]);
  });
  awaitFlag<<<1, 1, 0, streams[0]>>>(flag);
  cudaStreamSynchronize(streams[0]);
  other.join();
  return cudaFree(in) || cudaFree(out) || cudaFree(flag);
}
