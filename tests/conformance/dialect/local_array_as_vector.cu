// nvcc aligns a local array as its size allows, so programs read one as an int4 and get away with it.
// expected: derived from ggml's attention kernels, which rely on it
#include <cstdio>

__device__ __noinline__ int sum(const void *volatile four) {
  const int4 all = *static_cast<const int4 *>(four);
  return all.x + all.y + all.z + all.w;
}

__device__ __noinline__ void touch(char *volatile byte) { *byte = 1; }

__global__ void add(int i) {
  char before, between[3];
  const int first[4] = {i, 2, 3, 4}, second[8] = {i, i, i, i, 5, 6, 7, i};
  touch(&before), touch(between);
  printf("%d %d %d\n", sum(first), sum(second + 4), before + between[0]);
}

int main() {
  add<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
