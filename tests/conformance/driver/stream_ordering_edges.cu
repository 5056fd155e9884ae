// What waits for a held stream and what does not, words that streams write and wait for, and calls from a host function.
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

std::atomic<bool> released, finished;
void hold(void *) {
  for (int ms = 0; ms < 300 && !released; ms++) usleep(1000);
  finished = true;
}

template <class Call> void whileHeld(const char *label, cudaStream_t held, Call call) {
  released = finished = false;
  cudaLaunchHostFunc(held, hold, nullptr);
  cudaError_t status = call();
  printf("%s: %s, waited %d\n", label, cudaGetErrorName(status), (int)finished);
  released = true;
  cudaDeviceSynchronize();
}
#define HELD(stream, ...) whileHeld(#__VA_ARGS__, stream, [&] { return __VA_ARGS__; })

int main() {
  cudaStream_t stream;
  char *device, *pinned, *spare;
  static char pageable[1024];
  cudaStreamCreate(&stream);
  cudaMalloc(&device, 2048);
  cudaMalloc(&spare, 2048);
  cudaMallocHost(&pinned, 2048);
  cudaMemset(device, 0, 2048);
  cudaMemcpy(device, device + 64, 64, cudaMemcpyDefault);
  cudaMemset(pinned, 0, 2048);
  HELD(0, cudaStreamQuery(stream));
  HELD(0, cudaStreamSynchronize(stream));
  HELD(stream, cudaMemcpyAsync(device, pageable, 64, cudaMemcpyDefault, stream));
  HELD(stream, cudaMemcpyAsync(pageable, device, 64, cudaMemcpyDefault, stream));
  HELD(stream, cudaMemcpyAsync(pinned, pinned + 64, 64, cudaMemcpyDefault, stream));
  HELD(stream, cudaMemcpyAsync(pinned, pageable, 64, cudaMemcpyDefault, stream));
  HELD(0, cudaMemcpy(device, device + 64, 64, cudaMemcpyDefault));
  HELD(0, cudaMemcpy(device, pinned, 64, cudaMemcpyDefault));
  HELD(0, cudaMemset(device, 0, 64));
  HELD(0, cudaMemset(pinned, 0, 64));
  HELD(stream, cudaFree(spare));

  cudaLaunchHostFunc(stream, [](void *) {
    CUdeviceptr memory;
    int count;
    SHOW(cuDeviceGetCount(&count));
    SHOW(cuMemAlloc(&memory, 16));
  }, nullptr);
  cudaStreamSynchronize(stream);

  volatile unsigned *words = (unsigned *)pinned;
  const CUdeviceptr word = (CUdeviceptr)pinned;
  words[0] = 0xfffffffe;
  words[1] = 0;
  SHOW(cuStreamWaitValue32(stream, word + 2, 0, CU_STREAM_WAIT_VALUE_GEQ));
  SHOW(cuStreamWaitValue32(stream, word, 1, CU_STREAM_WAIT_VALUE_GEQ));
  SHOW(cuStreamWriteValue32(stream, word + 4, 77, 0));
  SHOW(cuStreamWriteValue64(stream, word + 8, 5ull << 32 | 6, 0));
  usleep(20000);
  printf("before the word wraps around: %u\n", words[1]);
  words[0] = 2;
  SHOW(cuStreamSynchronize(stream));
  printf("after: %u %u %u\n", words[1], words[2], words[3]);
}
