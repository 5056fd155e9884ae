// Ordinary names are macros while the optional headers are read.
// flags: -DReal=float -DWord=int -DFirst=1 -Dlarger=2 -Dsmaller=3 -Dsine=4
#define ROWS 4
#define complement 5
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda_fp16.h>

__global__ void show() {
  const Word rank = cooperative_groups::tiled_partition<ROWS>(cooperative_groups::this_thread_block()).thread_rank();
  if (threadIdx.x == 7) printf("%d %g\n", rank, Real(__float2half(First + larger + smaller + sine + complement)));
}

int main() {
  show<<<1, 8>>>();
  return cudaDeviceSynchronize();
}
