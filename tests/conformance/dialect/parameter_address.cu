// An assignment that first tests for itself compares the address of a kernel's parameter.
#include <cstdio>

struct Tracked {
  long value, copies;

  __device__ Tracked &operator=(const Tracked &other) {
    if (this != &other) value = other.value, copies = other.copies + 1;
    return *this;
  }
};

struct Job {
  Tracked *all;
  Tracked first;
};

__global__ void spread(const Job job) { job.all[threadIdx.x] = job.first; }

int main() {
  Tracked *all, found[2];
  cudaMalloc(&all, sizeof found);
  spread<<<1, 2>>>({all, {7, 1}});
  cudaMemcpy(found, all, sizeof found, cudaMemcpyDeviceToHost);
  printf("%ld %ld\n", found[1].value, found[1].copies);
  return cudaFree(all);
}
