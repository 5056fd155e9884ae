// Mistakes that thousands of blocks make, so that any core may meet them first.
__global__ void shift(int *cells, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0 && i > 0) cells[i - 1] = 1;
  if (threadIdx.x == blockDim.x - 1) cells[n + i] = cells[i];
}

__global__ void overrun(const int *unwritten, int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x + (blockIdx.x >= 700)] = blockIdx.x >= 300 ? unwritten[blockIdx.x] + 1 : 0;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x | 1];
}

int main() {
  constexpr int kBlocks = 4000, kThreads = 64, n = kBlocks * kThreads;
  int *cells, *unwritten;
  cudaMalloc(&cells, 2 * n * sizeof(int));
  cudaMalloc(&unwritten, kBlocks * sizeof(int));
  cudaMemset(cells, 0, 2 * n * sizeof(int));
  shift<<<kBlocks, kThreads>>>(cells, n);
  overrun<<<kBlocks, kThreads>>>(unwritten, cells);
  cudaFree(cells);
  cudaFree(unwritten);
}
