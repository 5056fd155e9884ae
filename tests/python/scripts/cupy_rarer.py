"""libcu++'s barrier in NVRTC, and the generator whose kernels CuPy has compiled beforehand. Derived."""
import cupy as cp

swap = cp.RawKernel(r"""
#include <cuda/barrier>
extern "C" __global__ void swap(int *data) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  int other = data[threadIdx.x ^ 32];
  barrier.arrive_and_wait();
  data[threadIdx.x] = other;
}""", "swap")
data = cp.arange(64, dtype=cp.int32)
swap((1,), (64,), (data,))
print(data[::21].tolist())
print(abs(cp.random.default_rng(1).gamma(3, size=20_000).mean() - 3) < 0.1)
print(cp.argsort(cp.array([[3, 1, 2], [1, cp.nan, 0]])).tolist(), cp.lexsort(cp.array([[1, 0, 2], [5, 5, 4]])).tolist())
