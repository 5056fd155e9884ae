// A kernel ends a graph's loop by cudaGraphSetConditional.
#include "../support.h"

__global__ void collatz(unsigned *state, cudaGraphConditionalHandle again) {
  state[0] = state[0] % 2 ? 3 * state[0] + 1 : state[0] / 2;
  ++state[1];
  cudaGraphSetConditional(again, state[0] != 1);
}

int main() {
  Buffer<unsigned> state(std::vector{27u, 0u});
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault));
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
  void *arguments[] = {&state.data, &loop.conditional.handle};
  const cudaKernelNodeParams step = {(void *)collatz, 1, 1, 0, arguments, nullptr};
  CHECK(cudaGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], nullptr, 0, &step));
  cudaGraphExec_t executable;
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK(cudaGraphLaunch(executable, 0));
  report("value and steps", state.read());
}
