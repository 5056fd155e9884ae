// If, while and switch nodes, with bodies that are built and captured, and a loop inside a loop.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int number, trips[2];
__global__ void append(int digit) { number = number * 10 + digit; }
__global__ void choose(cudaGraphConditionalHandle handle, const int *value) { cudaGraphSetConditional(handle, *value); }
__global__ void repeat(cudaGraphConditionalHandle handle, int loop, int times) {
  cudaGraphSetConditional(handle, ++trips[loop] % times != 0);
}

cudaStream_t stream;

template <class Work> void captureInto(cudaGraph_t graph, cudaGraphNode_t *after, Work work) {
  cudaStreamBeginCaptureToGraph(stream, graph, after, nullptr, after != nullptr, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(stream, &graph);
}

cudaGraph_t *addConditional(cudaGraphNode_t *node, cudaGraph_t graph, cudaGraphConditionalHandle handle,
                            cudaGraphConditionalNodeType type, unsigned bodies) {
  cudaGraphNode_t root;
  size_t roots = 1;
  cudaGraphGetRootNodes(graph, &root, &roots);
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional.handle = handle;
  parameters.conditional.type = type;
  parameters.conditional.size = bodies;
  SHOW(cudaGraphAddNode(node, graph, roots ? &root : nullptr, nullptr, roots, &parameters));
  return parameters.conditional.phGraph_out;
}

int run(cudaGraphExec_t executable) {
  int value = 0;
  cudaMemcpyToSymbol(number, &value, sizeof value);
  cudaGraphLaunch(executable, stream);
  cudaMemcpyFromSymbol(&value, number, sizeof value);
  return value;
}

int main() {
  int *choice;
  cudaMallocHost(&choice, sizeof(int));
  cudaStreamCreate(&stream);
  cudaGraph_t graph, clone;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaGraphConditionalHandle outer, inner;
  for (unsigned bodies : {1, 2, 3}) {
    cudaGraphCreate(&graph, 0);
    cudaGraphConditionalHandleCreate(&outer, graph, 0, 0);
    captureInto(graph, nullptr, [&] { choose<<<1, 1, 0, stream>>>(outer, choice); });
    cudaGraph_t *body = addConditional(&node, graph, outer, bodies < 3 ? cudaGraphCondTypeIf : cudaGraphCondTypeSwitch, bodies);
    for (unsigned i = 0; i < bodies; i++) captureInto(body[i], nullptr, [&] { append<<<1, 1, 0, stream>>>(i + 1); });
    captureInto(graph, &node, [&] { append<<<1, 1, 0, stream>>>(9); });
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    for (*choice = 0; *choice < 4; ++*choice) printf("%u bodies, value %d: %d\n", bodies, *choice, run(executable));
  }
  SHOW(cudaGraphClone(&clone, graph));

  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&outer, graph, 1, cudaGraphCondAssignDefault);
  cudaGraph_t outerBody = *addConditional(&node, graph, outer, cudaGraphCondTypeWhile, 1);
  cudaGraphConditionalHandleCreate(&inner, outerBody, 1, cudaGraphCondAssignDefault);
  cudaGraph_t innerBody = *addConditional(&node, outerBody, inner, cudaGraphCondTypeWhile, 1);
  captureInto(innerBody, nullptr, [&] {
    append<<<1, 1, 0, stream>>>(1);
    repeat<<<1, 1, 0, stream>>>(inner, 1, 3);
  });
  captureInto(outerBody, &node, [&] {
    append<<<1, 1, 0, stream>>>(2);
    repeat<<<1, 1, 0, stream>>>(outer, 0, 2);
  });
  SHOW(cudaGraphInstantiate(&executable, graph, 0));
  for (int launch = 0; launch < 2; launch++) printf("nested loops: %d\n", run(executable));
}
