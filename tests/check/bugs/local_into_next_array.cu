// A window of four has five terms, and the last lands in the thread's other array.
// kind: out-of-bounds
#include <cuda_runtime.h>

struct Span {
  int ends[2];
  char isOpen;
};

__global__ void slide(int terms, int *out) {
  int window[4] = {}, weights[8] = {};
  for (int k = 0; k < terms; ++k) {
    window[k] += k; // <- here
    weights[(k + threadIdx.x) % 8] += k;
  }
  // One pointer may lead to either array, and a binding names only a part of its object.
  const int *either = threadIdx.x % 2 ? window : weights + 4;
  const Span span{{terms, 1}, 1};
  const auto [ends, isOpen] = span;
  out[threadIdx.x] = either[terms % 4] + ends[terms % 2] + isOpen;
}

int main() {
  int *out;
  cudaMalloc(&out, 32 * sizeof *out);
#ifdef FIXED
  slide<<<1, 32>>>(4, out);
#else
  slide<<<1, 32>>>(5, out);
#endif
  return cudaFree(out);
}
