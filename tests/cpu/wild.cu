// Stores at indexes of every size, in each kind of memory, and then looks for damage to the host.
#include <algorithm>
#include <cstdio>
#include <random>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

// Hides from the compiler which memory it is.
__device__ int *generic(int *pointer) {
  asm volatile("" : "+l"(pointer));
  return pointer;
}

template <bool IsGeneric> __global__ void inShared(int *data, long long index) {
  __shared__ int tile[32];
  (IsGeneric ? generic(tile) : tile)[index + threadIdx.x] = index;
  __syncthreads();
  *data = tile[0];
}

template <bool IsGeneric> __global__ void inLocal(int *data, long long index) {
  int own[16] = {};
  (IsGeneric ? generic(own) : own)[index + threadIdx.x] = index;
  *data = own[*data & 15];
}

__device__ __noinline__ int smash(int *data, long long index, int depth) {
  int own[4] = {};
  own[index + threadIdx.x] = index;
  return depth ? smash(data, index, depth - 1) * own[*data & 3] + 1 : 0;
}
__global__ void inStack(int *data, long long index) { *data = smash(data, index, data[1] + 2); }

__global__ void inGlobal(int *data, long long index) { data[index + threadIdx.x] = index; }

// Host memory that nothing touches, so that a page which exists has been hit.
class Bystander {
public:
  size_t pagesHit() const {
    std::vector<unsigned char> exists(kBytes / getpagesize());
    if (mincore(start_, kBytes, exists.data())) return -1;
    return std::count(exists.begin(), exists.end(), 1);
  }

private:
  static constexpr size_t kBytes = size_t{8} << 30;
  void *start_ = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
};

cudaError_t attempt(void (*kernel)(int *, long long), long long index) {
  int *data = nullptr;
  cudaMalloc(&data, 1024);
  cudaMemset(data, 0, 1024);
  kernel<<<2, 32>>>(data, index);
  const cudaError_t status = cudaDeviceSynchronize();
  status ? cudaDeviceReset() : cudaFree(data);
  return status;
}

// The argument is how many random indexes of each length to try.
int main(int, char **arguments) {
  cudaFree(nullptr);
  const Bystander before;
  attempt(inLocal<true>, 0);
  const Bystander after;

  std::mt19937_64 random;
  int launches = 0, faults = 0;
  for (const auto kernel :
       {inShared<false>, inShared<true>, inLocal<false>, inLocal<true>, inStack, inGlobal})
    for (int bits = 2; bits <= 64; bits += bits < 34 ? 1 : 6)
      for (int round = 0; round < atoi(arguments[1]); ++round, ++launches)
        faults += attempt(kernel, (long long)random() >> (64 - bits)) != cudaSuccess;
  fprintf(stderr, "%d of %d launches faulted\n", faults, launches);
  printf("many faults %d, host pages hit %zu, then %s\n", faults > launches / 3,
         before.pagesHit() + after.pagesHit(), cudaGetErrorName(attempt(inGlobal, 0)));
}
