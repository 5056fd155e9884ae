// flags: -lcuda
// Work that is given to a stream of another context, nodes that make no sense, and calls in the wrong phase of a capture.
#include "graphs.h"

#include <cuda.h>

__global__ void takes(int *) {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void __cluster_dims__(2, 1, 1) paired() {}

cudaGraphNode_t node;
char *a;

void contexts() {
  CUcontext own, other;
  cudaStream_t foreign, local;
  cudaEvent_t event, foreignEvent;
  cudaStreamCreate(&local), cudaEventCreate(&event), cuCtxGetCurrent(&own);
  cudaGraphExec_t instance = instanceOf(CAPTURE(nothing<<<1, 1, 0, s>>>()));
  cuCtxCreate(&other, nullptr, 0, 0);
  unsigned flags = 0;
  printf("flags: %d", cuCtxSetFlags(CU_CTX_SCHED_BLOCKING_SYNC));
  printf(" %d", cuCtxSetFlags(CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD));
  cuCtxGetFlags(&flags);
  printf(" %u\n", flags & CU_CTX_SCHED_MASK);
  cudaStreamCreate(&foreign), cudaEventCreate(&foreignEvent), cuCtxPopCurrent(&other);
  nothing<<<1, 1, 0, foreign>>>();
  SHOW("a launch", cudaGetLastError());
  SHOW("a fill", cudaMemsetAsync(a, 0, 8, foreign));
  SHOW("a copy", cudaMemcpyAsync(a, a + 8, 8, cudaMemcpyDefault, foreign));
  SHOW("a host function", cudaLaunchHostFunc(foreign, onHost, nullptr));
  SHOW("a record", cudaEventRecord(event, foreign));
  SHOW("a record of its own event", cudaEventRecord(foreignEvent, foreign));
  SHOW("a wait for that", cudaStreamWaitEvent(local, foreignEvent));
  SHOW("a graph", cudaGraphLaunch(instance, foreign));
  SHOW("synchronising", cudaStreamSynchronize(foreign));
  CUgreenCtx green = (CUgreenCtx)a;
  int supported = -1;
  printf("green: %d", cuStreamGetGreenCtx(local, &green));
  printf(" %d, affinity: %d", green != nullptr, cuDeviceGetExecAffinitySupport(&supported, CU_EXEC_AFFINITY_TYPE_SM_COUNT, 0));
  printf(" %d\n", supported);
}

void kernels() {
  void *arguments[] = {&a};
  const std::pair<const char *, cudaKernelNodeParams> launches[] = {
      {"no blocks", {(void *)nothing, 0, 1}},
      {"too many threads", {(void *)nothing, 1, 1025}},
      {"too much shared memory", {(void *)nothing, 1, 1, 1 << 16}},
      {"beyond its bounds", {(void *)bounded, 1, 128}},
      {"no arguments", {(void *)takes, 1, 1}},
      {"another function", {(void *)takes, 1, 1, 0, arguments}},
      {"clusters", {(void *)paired, 2, 1}},
      {"half a cluster", {(void *)paired, 3, 1}},
      {"no function", {nullptr, 1, 1}},
      {"a host function", {(void *)onHost, 1, 1}}};
  for (const auto &[what, launch] : launches) {
    cudaGraph_t graph = newGraph();
    const cudaGraphNode_t kernel = addKernel(graph);
    printf("%s: add %d,", what, cudaGraphAddKernelNode(&node, newGraph(), nullptr, 0, &launch));
    printf(" set in an instance %d,", cudaGraphExecKernelNodeSetParams(instanceOf(graph), kernel, &launch));
    printf(" set %d\n", cudaGraphKernelNodeSetParams(kernel, &launch));
  }
}

void nodes() {
  static char pageable[64];
  const std::pair<const char *, cudaMemsetParams> fills[] = {
      {"elements of 3", {a, 0, 0, 3, 8, 1}},      {"a misaligned start", {a + 1, 0, 0, 4, 8, 1}}, {"a short pitch", {a, 4, 0, 1, 8, 2}},
      {"an odd pitch", {a, 33, 0, 4, 8, 2}},      {"no rows", {a, 8, 0, 1, 8, 0}},                {"no width", {a, 8, 0, 1, 0, 1}},
      {"pageable memory", {pageable, 0, 0, 1, 8, 1}}};
  for (const auto &[what, fill] : fills) SHOW(what, cudaGraphAddMemsetNode(&node, newGraph(), nullptr, 0, &fill));
  const auto copy = [](void *to, void *from, size_t bytes, cudaMemcpyKind kind) { return cudaGraphAddMemcpyNode1D(&node, newGraph(), nullptr, 0, to, from, bytes, kind); };
  SHOW("a copy that overruns", copy(a, a + 8, 1 << 22, cudaMemcpyDefault));
  SHOW("a copy in the wrong direction", copy(pageable, a, 8, cudaMemcpyHostToDevice));
  SHOW("a copy from null", copy(a, nullptr, 8, cudaMemcpyDefault));
  const cudaHostNodeParams noCall = {};
  SHOW("a host node without a function", cudaGraphAddHostNode(&node, newGraph(), nullptr, 0, &noCall));
  SHOW("a record of no event", cudaGraphAddEventRecordNode(&node, newGraph(), nullptr, 0, nullptr));

  cudaGraph_t graph = newGraph(), other = newGraph();
  const cudaGraphNode_t kernel = addKernel(graph), twice[] = {kernel, kernel}, foreign = addKernel(other);
  SHOW("a dependency twice", cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW("a dependency in another graph", cudaGraphAddEmptyNode(&node, graph, &foreign, 1));
  cudaGraphExec_t instance = instanceOf(graph);
  cudaMemsetParams fill = {a, 0, 0, 1, 8, 1};
  SHOW("a kernel read as a fill", cudaGraphMemsetNodeGetParams(kernel, &fill));
  SHOW("a kernel set as a fill", cudaGraphMemsetNodeSetParams(kernel, &fill));
  SHOW("and in an instance", cudaGraphExecMemsetNodeSetParams(instance, kernel, &fill));
  SHOW("disabling a node of another graph", cudaGraphNodeSetEnabled(instance, foreign, 0));
  cudaGraphClone(&other, graph);
  SHOW("disabling a node of a clone", cudaGraphNodeSetEnabled(instance, nodesOf(other)[0], 0));
  cudaGraphExecUpdateResultInfo info;
  cudaGraphExecUpdate(instance, other, &info);
  SHOW("after updating from it", cudaGraphNodeSetEnabled(instance, nodesOf(other)[0], 0));
  SHOW("and the original's node", cudaGraphNodeSetEnabled(instance, kernel, 0));
  cudaGraphExecUpdate(instance, graph, &info);
  unsigned isEnabled = 9;
  cudaGraphNodeGetEnabled(instance, kernel, &isEnabled);
  printf("enabled after an update: %u\n", isEnabled);

  const cudaGraphNode_t last = addKernel(graph, {kernel});
  const cudaGraphEdgeData programmatic = {1, 0, 1};
  SHOW("removing an edge as one of another kind", cudaGraphRemoveDependencies(graph, &kernel, &last, &programmatic, 1));
  const cudaGraphNode_t targets[] = {addKernel(graph, {kernel}), addKernel(graph)};
  SHOW("removing an edge and one that is not there", cudaGraphRemoveDependencies(graph, twice, targets, nullptr, 2));
  SHOW("and then the first", cudaGraphRemoveDependencies(graph, twice, targets, nullptr, 1));
}

__global__ void store(int *to) { *to = 7; }

// It ends in a fault, so it comes last.
void hostPools() {
  const cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeHostNuma}};
  const cudaMemAccessDesc access = {{cudaMemLocationTypeDevice}, cudaMemAccessFlagsProtReadWrite};
  for (const bool isOpened : {true, false}) {
    cudaMemPool_t pool;
    int *number;
    cudaMemPoolCreate(&pool, &properties);
    if (isOpened) cudaMemPoolSetAccess(pool, &access, 1);
    cudaMallocFromPoolAsync(&number, 4, pool, 0), cudaDeviceSynchronize(), *number = 0;
    printf("a pool of the host, opened %d: copy %d,", isOpened, cudaMemcpy(a, number, 4, cudaMemcpyDefault));
    store<<<1, 1>>>(number);
    printf(" kernel %d\n", cudaDeviceSynchronize());
  }
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&a, 4096);
  kernels(), nodes(), cudaGetLastError(), contexts(), hostPools();
}
