// A float3 is summed from nothing.
// kind: uninitialized
__global__ void force(const float *x, float3 *out, int n) {
#ifdef FIXED
  float3 f = {};
#else
  float3 f;  // <- here
#endif
  for (int i = 0; i < n; ++i) {
    f.x += x[i];
    f.y += 2 * x[i];
    f.z -= x[i];
  }
  out[threadIdx.x] = f;  // <- here
}
int main() {
  float *d;
  float3 *out;
  cudaMalloc(&d, 256);
  cudaMalloc(&out, 384);
  cudaMemset(d, 0, 256);
  force<<<1, 32>>>(d, out, 64);
  cudaFree(d);
  return cudaFree(out);
}
