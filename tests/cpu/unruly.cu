// Kernels that misbehave, or that strain the executors. The first argument picks one.
#include <cstdio>
#include <map>
#include <string>

__global__ void countForEver(int *data) {
  if (blockIdx.x == 2)
    while (data[threadIdx.x] != -1) data[threadIdx.x + 32] += data[threadIdx.x + 64];
}

__global__ void pollForEver(volatile int *data) {
  while (!*data) {
  }
}

__global__ void waitAtTwoBarriers(int *) {
  if (threadIdx.x < 32)
    asm volatile("barrier.sync 1, 64;");
  else
    asm volatile("barrier.sync 2, 64;");
}

__global__ void storeAt(int *data, long long index) { data[index + threadIdx.x] = 1; }

__global__ void indexShared(int *data, int index) {
  __shared__ int tile[32];
  tile[index + threadIdx.x] = 1;
  __syncthreads();
  *data = tile[0];
}

__global__ void indexLocal(int *data, int index) {
  int own[16] = {};
  own[index + threadIdx.x] = 1;
  *data = own[*data];
}

__constant__ int table[32];
void storeInConstantMemory(int *data) {
  cudaGetSymbolAddress((void **)&data, table);
  storeAt<<<1, 32>>>(data, 0);
}

__device__ __noinline__ int descend(int *data, int depth) {
  return depth == *data ? 0 : descend(data, depth + 1) * data[1] + depth;
}
__global__ void recurse(int *data) { *data = descend(data, 1); }

struct Link {
  const Link *next = this;
  __device__ virtual int length(int total) const {
    return next ? next->length(total) * total + 1 : 0;
  }
};
__global__ void recurseVirtually(int *data) {
  Link link;
  const Link *volatile start = &link;
  *data = start->length(*data);
}

// More blocks than any machine has cores, each waiting for the last.
__global__ void waitForLastBlock(volatile int *data) {
  if (blockIdx.x + 1 == gridDim.x) *data = 1;
  while (!*data) {
  }
}

__global__ void nothing(int *) {}

const std::map<std::string, void (*)(int *)> kLaunches = {
    {"endless", [](int *data) { countForEver<<<4, 32>>>(data); }},
    {"polling", [](int *data) { pollForEver<<<1, 32>>>(data); }},
    {"deadlock", [](int *data) { waitAtTwoBarriers<<<1, 64>>>(data); }},
    {"global", [](int *data) { storeAt<<<8, 64>>>(data, 1LL << 38); }},
    {"shared", [](int *data) { indexShared<<<8, 32>>>(data, 1 << 28); }},
    {"shared-before", [](int *data) { indexShared<<<8, 32>>>(data, -(1 << 28)); }},
    {"local", [](int *data) { indexLocal<<<8, 32>>>(data, 1 << 24); }},
    {"constant", storeInConstantMemory},
    {"recursion", [](int *data) { recurse<<<2, 32>>>(data); }},
    {"virtual-recursion", [](int *data) { recurseVirtually<<<2, 32>>>(data); }},
    {"resident", [](int *data) { waitForLastBlock<<<200, 32>>>(data); }},
    {"largest-grid", [](int *data) { nothing<<<0x7fffffff, 32>>>(data); }},
};

// After the reset, an ordinary kernel shows that nothing was damaged.
int main(int, char **arguments) {
  for (const auto launch :
       {kLaunches.at(arguments[1]), +[](int *data) { storeAt<<<1, 32>>>(data, 0); }}) {
    int *data = nullptr;
    cudaMalloc(&data, 1024);
    cudaMemset(data, 0, 1024);
    launch(data);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDeviceReset();
  }
}
