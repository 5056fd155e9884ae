// expected: derived, as memset sets just the bytes that it is given
#include <cstdio>
#include <cstring>

template <int kBytes> __device__ int filled(int value, const int *order) {
  unsigned char bytes[kBytes + 20];
  for (int i = 0; i < 20; ++i) bytes[kBytes + order[i]] = 1;
  memset(bytes, value, kBytes);
  int sum = 0;
  for (int i = 0; i < kBytes + 20; ++i) sum += bytes[i + order[0]];
  return sum;
}

__device__ int order[20] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};

__global__ void fill() {
  const int value = 100 * threadIdx.x;
  const int sums[] = {filled<128>(value, order), filled<135>(value, order), filled<1000>(value, order)};
  if (threadIdx.x == 2) printf("%d %d %d\n", sums[0], sums[1], sums[2]);
}

int main() {
  fill<<<1, 3>>>();
  return cudaDeviceSynchronize();
}
