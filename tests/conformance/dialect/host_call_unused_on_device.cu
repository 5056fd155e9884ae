// A function for both sides may call host code, as long as no kernel calls it.
#include <cstdio>

int hostOnly() { return 5; }

struct Pair {
  __host__ __device__ int both() const;
  __host__ __device__ int neverOnDevice() const;
};

__host__ __device__ int Pair::both() const { return 1; }
__host__ __device__ int Pair::neverOnDevice() const { return hostOnly(); }
__host__ __device__ int alsoNever() { return hostOnly() + 1; }

__global__ void kernel() { printf("device %d\n", Pair().both()); }

int main() {
  printf("host %d %d\n", Pair().neverOnDevice(), alsoNever());
  kernel<<<1, 1>>>();
  cudaDeviceSynchronize();
}
