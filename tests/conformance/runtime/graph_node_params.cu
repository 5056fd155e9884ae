// Nodes made and read back through their parameters: kernels, copies of variables, fills and allocations.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int table[4] = {1, 2, 3, 4};
__global__ void addTable(int *cells) { cells[threadIdx.x] += table[threadIdx.x]; }

int main() {
  int *host;
  cudaMallocHost(&host, 8 * sizeof(int));
  host[0] = 50;
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t allocate, fill, upload, add, download, peek, release;

  cudaGraphNodeParams allocation = {cudaGraphNodeTypeMemAlloc};
  allocation.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.alloc.poolProps.location = {cudaMemLocationTypeDevice, 0};
  allocation.alloc.bytesize = 16;
  SHOW(cudaGraphAddNode(&allocate, graph, nullptr, nullptr, 0, &allocation));
  void *cells = allocation.alloc.dptr;

  cudaGraphNodeParams filling = {cudaGraphNodeTypeMemset};
  filling.memset = {cells, 0, 100, 4, 4, 1};
  SHOW(cudaGraphAddNode(&fill, graph, &allocate, nullptr, 1, &filling));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&upload, graph, &fill, 1, table, host, 4, 16, cudaMemcpyHostToDevice));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&upload, graph, &fill, 1, table, host, 4, 4, cudaMemcpyHostToDevice));

  void *arguments[] = {&cells};
  cudaGraphNodeParams launch = {cudaGraphNodeTypeKernel};
  launch.kernel = {(void *)addTable, 1, 4, 0, arguments, nullptr};
  SHOW(cudaGraphAddNode(&add, graph, &upload, nullptr, 1, &launch));

  cudaGraphNodeParams copy = {cudaGraphNodeTypeMemcpy};
  copy.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(cells, 16, 16, 1);
  copy.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(host + 4, 16, 16, 1);
  copy.memcpy.copyParams.extent = make_cudaExtent(16, 1, 1);
  copy.memcpy.copyParams.kind = cudaMemcpyDeviceToHost;
  SHOW(cudaGraphAddNode(&download, graph, &add, nullptr, 1, &copy));
  SHOW(cudaGraphAddMemcpyNodeFromSymbol(&peek, graph, &download, 1, host + 1, table, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaGraphAddMemFreeNode(&release, graph, &peek, 1, cells));

  cudaKernelNodeParams kernel;
  cudaMemcpy3DParms box;
  SHOW(cudaGraphKernelNodeGetParams(add, &kernel));
  printf("the same kernel %d, %u threads\n", kernel.func == (void *)addTable, kernel.blockDim.x);
  SHOW(cudaGraphKernelNodeGetParams(fill, &kernel));
  SHOW(cudaGraphMemcpyNodeGetParams(download, &box));
  printf("kind %d, %zu bytes, the same ends %d\n", box.kind, box.extent.width, box.srcPtr.ptr == cells && box.dstPtr.ptr == host + 4);
  SHOW(cudaGraphMemcpyNodeSetParams(download, &box));

  cudaGraphExec_t executable;
  SHOW(cudaGraphInstantiate(&executable, graph));
  for (int round = 0; round < 2; round++) {
    cudaGraphLaunch(executable, 0);
    cudaDeviceSynchronize();
    printf("peeked %d, cells %d %d %d %d\n", host[1], host[4], host[5], host[6], host[7]);
    SHOW(cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, upload, table, host, 4, 12, cudaMemcpyHostToDevice));
    SHOW(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, peek, host + 1, table, 4, 8, cudaMemcpyDeviceToHost));
  }

  cudaStream_t stream;
  size_t one = 1;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  addTable<<<1, 2, 0, stream>>>(host);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphGetNodes(graph, &add, &one);
  cudaGraphKernelNodeGetParams(add, &kernel);
  printf("the same kernel when captured %d\n", kernel.func == (void *)addTable);
}
