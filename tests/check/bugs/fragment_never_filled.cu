// The accumulator is never set to zero.
// kind: uninitialized
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void product(const half *in, float *out, int steps) {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;  // <- here
#ifdef FIXED
  fill_fragment(c, 0);
#endif
  for (int k = 0; k < steps; ++k) {
    load_matrix_sync(a, in, 16);
    load_matrix_sync(b, in, 16);
    mma_sync(c, a, b, c);  // <- here
  }
  store_matrix_sync(out, c, 16, mem_row_major);  // <- here
}
int main() {
  half *in;
  float *out;
  cudaMalloc(&in, 512);
  cudaMalloc(&out, 1024);
  cudaMemset(in, 0, 512);
  product<<<1, 32>>>(in, out, 2);
  cudaFree(in);
  return cudaFree(out);
}
