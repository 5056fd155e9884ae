// What the cases on graphs share: printing a call's result, and short ways to make nodes.
#pragma once

#include <cstdio>
#include <vector>

#define SHOW(what, ...) printf("%s: %s\n", what, cudaGetErrorName(__VA_ARGS__))
#define CAPTURE(...) capture([&](cudaStream_t s) { __VA_ARGS__; })

using Nodes = std::vector<cudaGraphNode_t>;

static __global__ void nothing() {}

inline void onHost(void *) {}

template <class Work> cudaGraph_t capture(Work work) {
  cudaStream_t stream;
  cudaGraph_t graph = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  work(stream);
  cudaStreamEndCapture(stream, &graph);
  cudaStreamDestroy(stream);
  return graph;
}

inline cudaGraph_t newGraph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  return graph;
}

inline cudaGraphExec_t instanceOf(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t instance = nullptr;
  if (const cudaError_t error = cudaGraphInstantiateWithFlags(&instance, graph, flags)) SHOW("instantiating", error);
  return instance;
}

inline Nodes nodesOf(cudaGraph_t graph) {
  size_t count = 0;
  cudaGraphGetNodes(graph, nullptr, &count);
  Nodes nodes(count);
  if (count) cudaGraphGetNodes(graph, nodes.data(), &count);
  return nodes;
}

inline cudaGraphNode_t addKernel(cudaGraph_t graph, const Nodes &after = {}) {
  cudaGraphNode_t node = nullptr;
  const cudaKernelNodeParams launch = {(void *)nothing, 2, 1};
  cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &launch);
  return node;
}

inline cudaMemAllocNodeParams allocationOf(size_t bytes) {
  cudaMemAllocNodeParams allocation = {};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.bytesize = bytes;
  return allocation;
}

inline cudaGraphConditionalHandle newHandle(cudaGraph_t graph, unsigned value = 0) {
  cudaGraphConditionalHandle handle = 0;
  cudaGraphConditionalHandleCreate(&handle, graph, value, cudaGraphCondAssignDefault);
  return handle;
}

// The first body goes to `body`.
inline cudaError_t addConditional(cudaGraph_t graph, cudaGraphConditionalHandle handle, cudaGraph_t *body = nullptr,
                                  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf, unsigned size = 1) {
  cudaGraphNode_t node;
  cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
  params.conditional.handle = handle, params.conditional.type = type, params.conditional.size = size;
  const cudaError_t error = cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params);
  if (body && !error) *body = params.conditional.phGraph_out[0];
  return error;
}
