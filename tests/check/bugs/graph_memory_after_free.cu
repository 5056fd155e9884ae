// A kernel uses a graph's allocation after the launch that has freed it.
// kind: use-after-free
#include <cuda_runtime.h>

__global__ void mark(int *cell) { *cell = 1; } // <- here

int main() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  int *cell;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&cell, sizeof(int), stream);
  mark<<<1, 1, 0, stream>>>(cell);
  cudaFreeAsync(cell, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int launch = 0; launch < 3; ++launch) cudaGraphLaunch(executable, stream);
#ifndef FIXED
  mark<<<1, 1, 0, stream>>>(cell);
#endif
  return cudaStreamSynchronize(stream);
}
