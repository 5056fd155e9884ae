// What graphs own: allocations that outlive a launch, user objects, and events recorded by nodes.
#include <atomic>
#include <cstdio>
#include <unistd.h>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void store(int *cell, int value) { *cell = value; }

std::atomic<int> destroyed;
int destructions(int expected) {
  for (int ms = 0; ms < (expected ? 3000 : 30) && !destroyed; ms++) usleep(1000);
  return destroyed;
}

int main() {
  cudaStream_t stream;
  cudaGraph_t graph, freeing, clone;
  cudaGraphExec_t executable, second;
  cudaGraphNode_t node;
  int *cell, value;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&cell, sizeof(int), stream);
  store<<<1, 1, 0, stream>>>(cell, 41);
  cudaStreamEndCapture(stream, &graph);
  size_t one = 1;
  cudaGraphGetRootNodes(graph, &node, &one);
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphDestroyNode(node));
  SHOW(cudaGraphInstantiate(&executable, graph, 0));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost));
  printf("it outlives the launch: %d\n", value);
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaFreeAsync(cell, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  cudaGraphCreate(&freeing, 0);
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, cell));
  cudaGraphInstantiate(&second, freeing, 0);
  SHOW(cudaGraphLaunch(second, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaFree(cell));
  cudaGraphExecDestroy(executable);
  SHOW(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  for (int launch = 0; launch < 2; launch++) SHOW(cudaGraphLaunch(executable, stream));
  cudaStreamSynchronize(stream);
  size_t used = 0;
  SHOW(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &used));
  printf("graphs use memory %d\n", used > 0);

  cudaUserObject_t object;
  cudaEvent_t start, stop;
  cudaGraphNode_t first;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEventRecordNode(&first, graph, nullptr, 0, start);
  cudaHostNodeParams pause = {[](void *) { usleep(20000); }, nullptr};
  cudaGraphAddHostNode(&node, graph, &first, 1, &pause);
  cudaGraphAddEventRecordNode(&first, graph, &node, 1, stop);
  const cudaHostFn_t destroy = [](void *) { destroyed++; };
  SHOW(cudaUserObjectCreate(&object, &value, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, &value, destroy, 2, cudaUserObjectNoDestructorSync));
  SHOW(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  SHOW(cudaUserObjectRelease(object));
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphDestroy(graph);
  printf("while the executable graph lives: %d\n", destructions(0));
  cudaGraphLaunch(executable, stream);
  SHOW(cudaEventSynchronize(stop));
  float ms;
  SHOW(cudaEventElapsedTime(&ms, start, stop));
  printf("covers the pause %d\n", ms > 15);
  cudaStreamSynchronize(stream);
  cudaGraphExecDestroy(executable);
  printf("afterwards: %d\n", destructions(1));
}
