// What graphs may hold: allocations, conditions, children, edges and flags.
#include "graphs.h"

cudaGraphNode_t node;

// Instantiates it, and says why not.
void instantiate(const char *what, cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t instance;
  cudaGraphInstantiateParams params = {flags};
  const cudaError_t error = cudaGraphInstantiateWithParams(&instance, graph, &params);
  printf("%s: %s, result %d, %s\n", what, cudaGetErrorName(error), params.result_out, params.errNode_out ? "at a node" : "at no node");
  if (!error) cudaGraphExecDestroy(instance);
}

void *addAllocation(cudaGraph_t graph) {
  cudaMemAllocNodeParams allocation = allocationOf(64);
  cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &allocation);
  return allocation.dptr;
}

cudaError_t addFree(cudaGraph_t graph, void *memory, Nodes after = {}) {
  return cudaGraphAddMemFreeNode(&node, graph, after.data(), after.size(), memory);
}

cudaError_t addChild(cudaGraph_t graph, cudaGraph_t child, cudaGraphChildGraphNodeOwnership ownership) {
  cudaGraphNodeParams params = {cudaGraphNodeTypeGraph};
  params.graph = {child, ownership};
  return cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params);
}

void allocations(char *plain) {
  cudaGraph_t owner = newGraph(), other = newGraph(), clone;
  void *memory = addAllocation(owner);
  SHOW("a free that does not follow its allocation", addFree(owner, memory));
  owner = newGraph(), memory = addAllocation(owner);
  cudaGraphNode_t allocation = node;
  SHOW("a free of plain memory", addFree(other, plain));
  SHOW("a free inside an allocation", addFree(other, (char *)memory + 8));
  SHOW("a free in another graph", addFree(other, memory));
  SHOW("and again there", addFree(other, memory, {node}));
  SHOW("and in a third", addFree(newGraph(), memory));
  SHOW("and in its own", addFree(owner, memory, {allocation}));
  owner = newGraph(), memory = addAllocation(owner);
  SHOW("a free in its own graph", addFree(owner, memory, {node}));
  SHOW("and in another", addFree(newGraph(), memory));
  cudaGraphExec_t first = instanceOf(owner);
  instantiate("a second instance", owner);
  SHOW("freeing what the graph frees", cudaFree(memory));
  cudaGraphExecDestroy(first);
  instantiate("once the first has gone", owner);
  SHOW("cloning it", cudaGraphClone(&clone, owner));
  SHOW("copying it as a child", addChild(newGraph(), owner, cudaGraphChildGraphOwnershipClone));
  SHOW("destroying a node of it", cudaGraphDestroyNode(addKernel(owner)));

  owner = newGraph(), other = newGraph(), memory = addAllocation(owner), addFree(other, memory);
  cudaGraphExec_t allocating = instanceOf(owner), freeing = instanceOf(other);
  instantiate("a second instance of a graph that frees", other);
  SHOW("freeing before allocating", cudaGraphLaunch(freeing, 0));
  SHOW("allocating", cudaGraphLaunch(allocating, 0));
  SHOW("allocating again", cudaGraphLaunch(allocating, 0));
  SHOW("freeing", cudaGraphLaunch(freeing, 0));
  SHOW("freeing again", cudaGraphLaunch(freeing, 0));
  SHOW("waiting", cudaDeviceSynchronize());

  cudaMemAllocNodeParams shareable = allocationOf(64), empty = allocationOf(0);
  shareable.poolProps.handleTypes = cudaMemHandleTypePosixFileDescriptor;
  SHOW("a shareable allocation", cudaGraphAddMemAllocNode(&node, newGraph(), nullptr, 0, &shareable));
  SHOW("an empty allocation", cudaGraphAddMemAllocNode(&node, newGraph(), nullptr, 0, &empty));
  CAPTURE(SHOW("capturing a free of plain memory", cudaFreeAsync(plain, s)));
  CAPTURE(void *p; cudaMallocAsync(&p, 64, s); cudaFreeAsync(p, s); SHOW("capturing a second free", cudaFreeAsync(p, s)));

  cudaGraph_t child = newGraph(), parent = newGraph();
  memory = addAllocation(child), addFree(child, memory, {node});
  SHOW("moving it to a parent", addChild(parent, child, cudaGraphChildGraphOwnershipMove));
  instantiate("the moved child", child);
  SHOW("destroying the child", cudaGraphDestroy(child));
  SHOW("moving it again", addChild(newGraph(), child, cudaGraphChildGraphOwnershipMove));
  empty.bytesize = 64;
  SHOW("allocating in the child", cudaGraphAddMemAllocNode(&node, child, nullptr, 0, &empty));
  SHOW("cloning the parent", cudaGraphClone(&clone, parent));
  instanceOf(parent);
  instantiate("a second instance of the parent", parent);
  parent = newGraph();
  addChild(parent, newGraph(), cudaGraphChildGraphOwnershipClone);
  cudaGraphChildGraphNodeGetGraph(node, &child);
  SHOW("allocating in a copied child", cudaGraphAddMemAllocNode(&node, child, nullptr, 0, &empty));
  instantiate("a copied child", child);
  SHOW("cloning a copied child", cudaGraphClone(&clone, child));
}

template <class Add> void inBody(const char *what, Add add) {
  cudaGraph_t graph = newGraph(), body;
  addConditional(graph, newHandle(graph), &body);
  printf("adding: %s; ", cudaGetErrorName(add(body)));
  instantiate(what, graph);
}

void conditions(char *plain) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  static char pageable[64];
  char *pinned;
  cudaMallocHost(&pinned, 64);
  cudaMemAllocNodeParams allocation = allocationOf(64);
  const cudaHostNodeParams call = {onHost};
  const auto copy = [](cudaGraph_t g, void *to, void *from) { return cudaGraphAddMemcpyNode1D(&node, g, nullptr, 0, to, from, 8, cudaMemcpyDefault); };
  inBody("an empty body", [&](cudaGraph_t) { return cudaSuccess; });
  inBody("a host node", [&](cudaGraph_t g) { return cudaGraphAddHostNode(&node, g, nullptr, 0, &call); });
  inBody("a record", [&](cudaGraph_t g) { return cudaGraphAddEventRecordNode(&node, g, nullptr, 0, event); });
  inBody("a wait", [&](cudaGraph_t g) { return cudaGraphAddEventWaitNode(&node, g, nullptr, 0, event); });
  inBody("an allocation", [&](cudaGraph_t g) { return cudaGraphAddMemAllocNode(&node, g, nullptr, 0, &allocation); });
  inBody("a copy to pinned memory", [&](cudaGraph_t g) { return copy(g, pinned, plain); });
  inBody("a copy within pinned memory", [&](cudaGraph_t g) { return copy(g, pinned, pinned + 8); });
  inBody("a copy from pageable memory", [&](cudaGraph_t g) { return copy(g, plain, pageable); });
  inBody("a copy to an array", [&](cudaGraph_t g) {
    cudaMemcpy3DParms p = {nullptr, {}, {plain, 8, 8, 1}, nullptr, {}, {}, {8, 1, 1}, cudaMemcpyDefault};
    const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<char>();
    cudaMallocArray(&p.dstArray, &bytes, 8, 1);
    return cudaGraphAddMemcpyNode(&node, g, nullptr, 0, &p);
  });
  inBody("a child", [&](cudaGraph_t g) { return cudaGraphAddChildGraphNode(&node, g, nullptr, 0, CAPTURE(nothing<<<1, 1, 0, s>>>())); });
  inBody("a child with a host node", [&](cudaGraph_t g) { return cudaGraphAddChildGraphNode(&node, g, nullptr, 0, CAPTURE(cudaLaunchHostFunc(s, onHost, nullptr))); });
  inBody("a conditional", [&](cudaGraph_t g) { return addConditional(g, newHandle(g)); });

  cudaGraph_t graph = newGraph(), body, clone;
  const cudaGraphConditionalHandle handle = newHandle(graph);
  instantiate("a handle without a node", graph);
  SHOW("cloning that", cudaGraphClone(&clone, graph));
  SHOW("a node with the handle", addConditional(graph, handle, &body));
  SHOW("a second node with it", addConditional(graph, handle));
  instantiate("then", graph);
  graph = newGraph();
  SHOW("a handle of another graph", addConditional(graph, newHandle(newGraph())));
  instantiate("then", graph);
  graph = newGraph(), addConditional(graph, newHandle(graph), &body);
  SHOW("a handle of the outer graph", addConditional(body, newHandle(graph)));
  instantiate("then", graph);
  graph = newGraph(), addConditional(graph, newHandle(graph), &body);
  instantiate("a body by itself", body);
  SHOW("cloning a body", cudaGraphClone(&clone, body));
  SHOW("cloning a conditional", cudaGraphClone(&clone, graph));
  SHOW("copying it as a child", addChild(newGraph(), graph, cudaGraphChildGraphOwnershipClone));
  cudaGraphExec_t first = instanceOf(graph);
  instantiate("a second instance", graph);
  cudaGraphExecDestroy(first);
  instantiate("once the first has gone", graph);
  cudaGraph_t parent = newGraph();
  SHOW("moving it to a parent", addChild(parent, graph, cudaGraphChildGraphOwnershipMove));
  instantiate("then", parent);
  graph = newGraph(), addConditional(graph, newHandle(graph));
  SHOW("destroying a conditional node", cudaGraphDestroyNode(nodesOf(graph)[0]));
  instantiate("then", graph);
}

void edges() {
  for (const bool toKernel : {true, false})
    for (const bool fromKernel : {true, false}) {
      printf("edges from %s to %s:", fromKernel ? "a kernel" : "an empty node", toKernel ? "a kernel" : "an empty node");
      for (const cudaGraphEdgeData edge : {cudaGraphEdgeData{1, 0, 1}, {2, 0, 1}, {0, 0, 1}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {0, 1, 0}, {0, 0, 2}, {0, 0, 0, {1}}}) {
        cudaGraph_t graph = newGraph();
        const auto add = [&](bool isKernel) { return isKernel ? addKernel(graph) : (cudaGraphAddEmptyNode(&node, graph, nullptr, 0), node); };
        const cudaGraphNode_t from = add(fromKernel), to = add(toKernel);
        printf(" %d", cudaGraphAddDependencies(graph, &from, &to, &edge, 1));
      }
      printf("\n");
    }
  cudaGraph_t graph = newGraph();
  const cudaGraphNode_t a = addKernel(graph), b = addKernel(graph), c = addKernel(graph), from[] = {a, c}, to[] = {b, c};
  size_t count = 0;
  SHOW("a good edge and a bad one", cudaGraphAddDependencies(graph, from, to, nullptr, 2));
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count);
  printf("edges: %zu\n", count);
  const cudaGraphEdgeData programmatic = {1, 0, 1};
  cudaGraphAddDependencies(graph, &b, &c, &programmatic, 1);
  SHOW("removing an edge of another kind", cudaGraphRemoveDependencies(graph, &b, &c, nullptr, 1));
  SHOW("and of its own", cudaGraphRemoveDependencies(graph, &b, &c, &programmatic, 1));
  cudaGraphAddDependencies(graph, &a, &c, nullptr, 1);
  SHOW("closing a cycle", cudaGraphAddDependencies(graph, &c, &a, nullptr, 1));
  instantiate("a cycle", graph);
}

void nodes(char *plain) {
  cudaGraph_t graph = newGraph();
  const cudaGraphNode_t kernel = addKernel(graph);
  cudaGraphExec_t instance = instanceOf(graph);
  SHOW("uploading as a flag", cudaGraphInstantiateWithFlags(&instance, graph, cudaGraphInstantiateFlagUpload));
  instantiate("an unknown flag", graph, 64);
  instantiate("freeing at launch, from a kernel", graph, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagDeviceLaunch);
  cudaKernelNodeParams launch = {(void *)nothing, 1, 1};
  SHOW("a node added after instantiating", cudaGraphExecKernelNodeSetParams(instance, addKernel(graph), &launch));
  for (int id = 0; id <= 17; ++id) {
    cudaLaunchAttributeValue value = {};
    const int got = cudaGraphKernelNodeGetAttribute(kernel, cudaLaunchAttributeID(id), &value);
    printf("attribute %d: %d %d\n", id, got, cudaGraphKernelNodeSetAttribute(addKernel(graph), cudaLaunchAttributeID(id), &value));
  }
  cudaGraphNodeParams params = {cudaGraphNodeTypeEmpty};
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params);
  SHOW("setting an empty node", cudaGraphNodeSetParams(node, &params));
  params.reserved2 = 1;
  SHOW("reserved bytes", cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
  cudaMemsetParams fill = {plain, 0, 0x1234, 1, 8, 1};
  SHOW("a value wider than its element", cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.value = 0, fill.width = 1 << 20;
  SHOW("a fill beyond its allocation", cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  SHOW("an empty copy", cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, plain, plain + 8, 0, cudaMemcpyDefault));

  cudaGraph_t parent = newGraph(), child;
  addChild(parent, CAPTURE(nothing<<<1, 1, 0, s>>>()), cudaGraphChildGraphOwnershipClone);
  cudaGraphChildGraphNodeGetGraph(node, &child);
  instance = instanceOf(parent);
  SHOW("setting a node of a child", cudaGraphExecKernelNodeSetParams(instance, nodesOf(child)[0], &launch));
  SHOW("disabling a node of a child", cudaGraphNodeSetEnabled(instance, nodesOf(child)[0], 0));
  SHOW("disabling a child", cudaGraphNodeSetEnabled(instance, node, 0));
  CAPTURE(SHOW("capturing an upload", cudaGraphUpload(instance, s)));
  CAPTURE(SHOW("capturing a launch", cudaGraphLaunch(instance, s)));
  CAPTURE(nothing<<<1, 1, 0, s>>>(); cudaStreamCaptureStatus status; cudaStreamGetCaptureInfo(s, &status, nullptr, &child);
          instantiate("a graph being captured", child); SHOW("cloning it", cudaGraphClone(&parent, child));
          SHOW("adding it as a child", cudaGraphAddChildGraphNode(&node, newGraph(), nullptr, 0, child)));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  char *plain;
  cudaMalloc(&plain, 4096);
  edges(), nodes(plain), conditions(plain), allocations(plain);
}
