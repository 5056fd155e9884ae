// A captured copy's source is a local variable of a function that has returned by the launch.
// kind: use-after-free
// says: a function that has returned
// idiom: the variable belongs to a function that is still running.
__attribute__((noinline)) void upload(int *to, const int &outer, cudaStream_t stream) {
#ifdef FIXED
  const int &value = outer;
#else
  const int value = outer;
#endif
  cudaMemcpyAsync(to, &value, sizeof value, cudaMemcpyHostToDevice, stream);  // <- here
}

int main() {
  int *count, first = 1;
  cudaMalloc(&count, sizeof(int));
  cudaGraph_t graph;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  upload(count, first, cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, cudaStreamPerThread);
  return cudaFree(count);
}
