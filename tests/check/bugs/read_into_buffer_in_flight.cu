// A system call fills a pinned buffer that a copy may still be reading.
// kind: race
// idiom: the two halves of a double buffer share a page, which the checker guards.
#include <fcntl.h>
#include <unistd.h>

int main() {
  const int half = 10000, file = open("/dev/zero", O_RDONLY);
  char *buffer, *device;
  cudaMallocHost(&buffer, 2 * half);
  cudaMalloc(&device, half);
  int failures = 0;
  for (int step = 0; step < 4; ++step) {
#ifdef FIXED
    char* part = buffer + step % 2 * half;
#else
    char* part = buffer;
#endif
    failures += read(file, part, half) != half;  // <- here
    cudaStreamSynchronize(0);
    cudaMemcpyAsync(device, part, half, cudaMemcpyHostToDevice);
  }
  cudaFree(device);
  cudaFreeHost(buffer);
  return failures;
}
