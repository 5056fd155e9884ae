// y = a x + y, in managed memory, which the host and the device reach by the same pointers.
// Usage: saxpy [COUNT]
#include "check.h"

// The threads stride over the vectors, so any grid is right for any count.
__global__ void saxpy(float a, const float *x, float *y, int count) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
    y[i] = a * x[i] + y[i];
}

int main(int argc, char **argv) {
  const int count = argc > 1 ? atoi(argv[1]) : 1 << 20;
  if (count < 1) {
    fprintf(stderr, "usage: %s [COUNT]\n", argv[0]);
    return 2;
  }

  float *x, *y;
  CHECK(cudaMallocManaged(&x, count * sizeof(float)));
  CHECK(cudaMallocManaged(&y, count * sizeof(float)));
  for (int i = 0; i < count; ++i) {
    x[i] = i % 100;
    y[i] = 1;
  }

  saxpy<<<64, 256>>>(2, x, y, count);
  CHECK(cudaGetLastError());
  // No copy waits for the kernel here, so the host must before it reads y.
  CHECK(cudaDeviceSynchronize());

  int right = 0;
  for (int i = 0; i < count; ++i) right += y[i] == 2 * (i % 100) + 1;
  printf("%d of %d elements are right\n", right, count);

  CHECK(cudaFree(x));
  CHECK(cudaFree(y));
  return right != count;
}
