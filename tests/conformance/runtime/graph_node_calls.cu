// Each type of node is made, read back, changed in the graph and changed in the executable graph, and runs as changed.
#include "../support.h"
#include "graphs.h"

#include <unistd.h>

__device__ int symbol[4] = {1, 2, 3, 4};
int *memory, *pinned;
cudaGraph_t graph;
cudaGraphExec_t instance;
cudaGraphNode_t node;

__global__ void store(int *to, int value) { *to = value; }

void say(void *text) { printf("the host says %s\n", (const char *)text); }

void run(const char *what) {
  int words[4];
  CHECK(cudaGraphLaunch(instance, 0));
  CHECK(cudaMemcpy(words, memory, sizeof words, cudaMemcpyDefault));
  printf("%s: %d %d %d %d\n", what, words[0], words[1], words[2], words[3]);
  CHECK(cudaMemset(memory, 0, sizeof words));
}

void runGraph(const char *what) { instance = instanceOf(graph), run(what); }

void copies() {
  cudaMemcpy3DParms copy = {nullptr, {}, {pinned, 8, 8, 1}, nullptr, {}, {memory, 8, 8, 1}, {8, 1, 1}, cudaMemcpyHostToDevice};
  CHECK(cudaGraphAddMemcpyNode(&node, graph = newGraph(), nullptr, 0, &copy));
  runGraph("copy");
  copy.srcPtr.ptr = pinned + 1;
  CHECK(cudaGraphExecMemcpyNodeSetParams(instance, node, &copy));
  run("from further on");
  CHECK(cudaGraphExecMemcpyNodeSetParams1D(instance, node, memory + 1, pinned, 12, cudaMemcpyHostToDevice));
  run("longer");
  CHECK(cudaGraphMemcpyNodeSetParams1D(node, memory + 3, pinned, 4, cudaMemcpyHostToDevice));
  runGraph("to the end");
  CHECK(cudaGraphMemcpyNodeSetParamsToSymbol(node, symbol, pinned, 4, 8, cudaMemcpyHostToDevice));
  runGraph("to the symbol");
  CHECK(cudaGraphMemcpyNodeSetParamsFromSymbol(node, memory, symbol, 12, 4, cudaMemcpyDeviceToDevice));
  runGraph("from the symbol");
}

void fills() {
  cudaMemsetParams fill = {memory, 0, 5, 4, 2, 1}, found;
  CHECK(cudaGraphAddMemsetNode(&node, graph = newGraph(), nullptr, 0, &fill));
  fill.value = 6;
  CHECK(cudaGraphMemsetNodeSetParams(node, &fill));
  CHECK(cudaGraphMemsetNodeGetParams(node, &found));
  printf("a fill of %zu with %u\n", found.width, found.value);
  runGraph("fill");
  fill.dst = memory + 2;
  CHECK(cudaGraphExecMemsetNodeSetParams(instance, node, &fill));
  run("further on");
  cudaGraphNodeParams any = {cudaGraphNodeTypeMemset};
  any.memset = {memory + 1, 0, 7, 4, 2, 1};
  CHECK(cudaGraphExecNodeSetParams(instance, node, &any));
  run("in the middle");
  unsigned isEnabled;
  CHECK(cudaGraphNodeSetEnabled(instance, node, 0));
  CHECK(cudaGraphNodeGetEnabled(instance, node, &isEnabled));
  run(isEnabled ? "enabled" : "disabled");
  any.memset.value = 8;
  CHECK(cudaGraphNodeSetParams(node, &any));
  runGraph("with 8");
}

void hostsAndChildren() {
  cudaHostNodeParams call = {say, (void *)"one"};
  CHECK(cudaGraphAddHostNode(&node, graph = newGraph(), nullptr, 0, &call));
  call.userData = (void *)"two";
  CHECK(cudaGraphHostNodeSetParams(node, &call));
  CHECK(cudaGraphHostNodeGetParams(node, &(call = {})));
  call.fn(call.userData), runGraph("host");
  call.userData = (void *)"three";
  CHECK(cudaGraphExecHostNodeSetParams(instance, node, &call));
  run("host");

  cudaGraph_t child;
  CHECK(cudaGraphAddChildGraphNode(&node, graph = newGraph(), nullptr, 0, CAPTURE(store<<<1, 1, 0, s>>>(memory, 1))));
  CHECK(cudaGraphChildGraphNodeGetGraph(node, &child));
  printf("the child has %zu node\n", nodesOf(child).size());
  runGraph("child");
  CHECK(cudaGraphExecChildGraphNodeSetParams(instance, node, CAPTURE(store<<<1, 1, 0, s>>>(memory + 1, 2))));
  run("another child");
}

void events() {
  cudaEvent_t events[3], recorded, awaited;
  for (cudaEvent_t &event : events) cudaEventCreate(&event);
  cudaGraphNode_t wait;
  CHECK(cudaGraphAddEventRecordNode(&node, graph = newGraph(), nullptr, 0, events[0]));
  CHECK(cudaGraphAddEventWaitNode(&wait, graph, &node, 1, events[0]));
  CHECK(cudaGraphEventRecordNodeSetEvent(node, events[1]) || cudaGraphEventWaitNodeSetEvent(wait, events[2]));
  CHECK(cudaGraphEventRecordNodeGetEvent(node, &recorded) || cudaGraphEventWaitNodeGetEvent(wait, &awaited));
  printf("events as set: %d %d\n", recorded == events[1], awaited == events[2]);
  instance = instanceOf(graph);
  CHECK(cudaGraphExecEventRecordNodeSetEvent(instance, node, events[2]) || cudaGraphExecEventWaitNodeSetEvent(instance, wait, events[0]));
  cudaStream_t slow;
  cudaStreamCreateWithFlags(&slow, cudaStreamNonBlocking);
  cudaLaunchHostFunc(slow, [](void *) { usleep(20000), say((void *)"awaited"); }, nullptr);
  CHECK(cudaEventRecordWithFlags(events[0], slow, cudaEventRecordDefault));
  run("events");
  float time;
  SHOW("the new event has a time", cudaEventElapsedTime(&time, events[2], events[2]));
  SHOW("the old one", cudaEventElapsedTime(&time, events[1], events[1]));
}

void allocations() {
  cudaMemAllocNodeParams allocation = allocationOf(100), found;
  cudaGraphNode_t release;
  void *freed;
  CHECK(cudaGraphAddMemAllocNode(&node, graph = newGraph(), nullptr, 0, &allocation));
  CHECK(cudaGraphAddMemFreeNode(&release, graph, &node, 1, allocation.dptr));
  CHECK(cudaGraphMemAllocNodeGetParams(node, &found) || cudaGraphMemFreeNodeGetParams(release, &freed));
  printf("%zu bytes, the same address: %d %d\n", found.bytesize, found.dptr == allocation.dptr, freed == allocation.dptr);
  cudaGraphInstantiateParams params = {cudaGraphInstantiateFlagAutoFreeOnLaunch};
  unsigned long long flags, bytes = 0;
  CHECK(cudaGraphInstantiateWithParams(&instance, graph, &params) || cudaGraphExecGetFlags(instance, &flags));
  run("allocation");
  CHECK(cudaGraphExecDestroy(instance) || cudaGraphDestroy(graph) || cudaDeviceGraphMemTrim(0));
  CHECK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &bytes));
  CHECK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &(bytes = 1)));
  printf("flags %llu, high mark %llu\n", flags, bytes);
}

void structure() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  CHECK(cudaThreadExchangeStreamCaptureMode(&mode));
  graph = capture([](cudaStream_t s) {
    cudaStreamCaptureStatus state;
    const cudaGraphNode_t *last;
    size_t count;
    nothing<<<1, 1, 0, s>>>();
    CHECK(cudaStreamGetCaptureInfo(s, &state, nullptr, nullptr, &last, nullptr, &count));
    node = last[0];
    nothing<<<1, 1, 0, s>>>();
    CHECK(cudaStreamUpdateCaptureDependencies(s, &node, nullptr, 1, cudaStreamAddCaptureDependencies));
    nothing<<<1, 1, 0, s>>>();
  });
  const Nodes nodes = nodesOf(graph);
  size_t before, after;
  CHECK(cudaGraphNodeGetDependentNodes(node, nullptr, nullptr, &before));
  CHECK(cudaGraphRemoveDependencies(graph, &node, &nodes[2], nullptr, 1));
  CHECK(cudaGraphNodeGetDependencies(nodes[2], nullptr, nullptr, &after));
  printf("mode %d, %zu dependents, then %zu dependency\n", mode, before, after);

  cudaLaunchAttributeValue value = {};
  value.priority = -1;
  CHECK(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributePriority, &value) || cudaGraphKernelNodeCopyAttributes(nodes[1], node));
  CHECK(cudaGraphKernelNodeGetAttribute(nodes[1], cudaLaunchAttributePriority, &(value = {})));
  char word[8] = {};
  CHECK(cudaGraphDebugDotPrint(graph, "graph.dot", 0));
  fread(word, 1, 7, fopen("graph.dot", "r")), remove("graph.dot");
  printf("priority %d, %s\n", value.priority, word);

  static volatile bool isGone;
  cudaUserObject_t object;
  CHECK(cudaUserObjectCreate(&object, nullptr, [](void *) { isGone = true; }, 1, cudaUserObjectNoDestructorSync));
  CHECK(cudaUserObjectRetain(object) || cudaGraphRetainUserObject(graph, object) || cudaUserObjectRelease(object, 2));
  printf("the graph keeps the object: %d\n", !isGone);
  CHECK(cudaGraphReleaseUserObject(graph, object));
  while (!isGone) usleep(100);
}

int main() {
  cudaMalloc(&memory, 16), cudaMemset(memory, 0, 16), cudaMallocHost(&pinned, 16);
  for (int i = 0; i < 4; ++i) pinned[i] = 10 + i;
  copies(), fills(), hostsAndChildren(), events(), allocations(), structure();
}
