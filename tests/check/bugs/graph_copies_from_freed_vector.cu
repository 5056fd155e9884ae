// A captured copy's source is a vector that is gone at the replay.
// kind: use-after-free
#include <vector>
int main() {
  int *a;
  cudaMalloc(&a, 4096);
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaGraph_t graph;
  auto *values = new std::vector<int>(1024, 7);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(a, values->data(), 4096, cudaMemcpyHostToDevice, s);  // <- here
  cudaStreamEndCapture(s, &graph);
#ifndef FIXED
  delete values;
#endif
  cudaGraphExec_t run;
  cudaGraphInstantiate(&run, graph);
  cudaGraphLaunch(run, s);  // <- here
  return cudaFree(a);
}
