// Prototypes of CUDA's own functions, and execution spaces that come late or only once.
#include <cstdio>

int max(int, int);
extern unsigned min(unsigned a, unsigned b);

int late(int);
__device__ int late(int x) { return x + 1; }
__device__ int early(int);
int early(int x) { return x + 2; }
__device__ int threaded();
int threaded() { return __syncthreads_count(1) + threadIdx.x; }

namespace space {
template <class T> struct Box {
  __host__ __device__ T get() const;
  __device__ T operator()(T) const;
  T value;
};
template <class T> T Box<T>::get() const { return value; }
template <class T> T Box<T>::operator()(T x) const { return x + value + threadIdx.x; }
}

__global__ void run(int one) {
  const space::Box<int> box{7};
  printf("%d %u %d %d %d %d %d\n", max(one, 5), min(3u, 2u), late(one), early(one), threaded(), box.get(), box(1));
}

int main(int argc, char **) {
  printf("%d %u %d\n", max(argc, 5), min(3u, 2u), space::Box<int>{6}.get());
  run<<<1, 1>>>(argc);
  return cudaDeviceSynchronize();
}
