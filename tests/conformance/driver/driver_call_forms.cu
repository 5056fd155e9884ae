// Driver API: the less used forms of copies, fills, queries and launches, each with what it leaves or answers.
// flags: -lcuda
#include "../support.h"

#include <cuda.h>

const char kPtx[] = R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry put(.param .u64 to, .param .u32 letter) {
  .reg .b64 %a; .reg .b32 %v;
  ld.param.u64 %a, [to]; ld.param.u32 %v, [letter]; st.u8 [%a], %v;
})";

CUdeviceptr in, out;
CUcontext context;
CUstream stream;
CUfunction put;
char *host;

void show(const char *what) {
  CHECK(cuCtxSynchronize() || cuMemcpyDtoH(host, out, 16) || cuMemsetD8(out, '.', 16));
  printf("%s: %.16s\n", what, host);
}
#define SHOW(name, ...) do { CHECK(name(__VA_ARGS__)); show(#name); } while (0)

template <class Copy> Copy rows() {
  Copy copy = {};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.srcDevice = in, copy.dstDevice = out;
  copy.srcPitch = 5, copy.dstPitch = 4, copy.WidthInBytes = 3, copy.Height = 2;
  return copy;
}

void copies() {
  SHOW(cuMemcpyPeer, out, context, in, context, 2);
  SHOW(cuMemcpyPeerAsync, out + 1, context, in, context, 2, stream);
  SHOW(cuMemcpyDtoDAsync, out, in + 3, 4, stream);
  const auto plane = rows<CUDA_MEMCPY2D>();
  auto box = rows<CUDA_MEMCPY3D>();
  auto peer = rows<CUDA_MEMCPY3D_PEER>();
  box.Depth = peer.Depth = 2, box.srcHeight = box.dstHeight = peer.srcHeight = peer.dstHeight = 2, peer.srcContext = peer.dstContext = context;
  SHOW(cuMemcpy2DUnaligned, &plane);
  SHOW(cuMemcpy2DAsync, &plane, stream);
  SHOW(cuMemcpy3D, &box);
  SHOW(cuMemcpy3DAsync, &box, stream);
  SHOW(cuMemcpy3DPeer, &peer);
  SHOW(cuMemcpy3DPeerAsync, &peer, stream);
  SHOW(cuMemsetD16Async, out, 'a' | 'b' << 8, 3, stream);
  SHOW(cuMemsetD2D8, out, 4, 'c', 2, 2);
  SHOW(cuMemsetD2D8Async, out, 4, 'd', 1, 3, stream);
  SHOW(cuMemsetD2D16Async, out, 8, 'e' | 'f' << 8, 2, 2, stream);
  SHOW(cuMemsetD2D32Async, out, 8, 0x6a696867, 1, 2, stream);

  CUarray first, second;
  CUDA_ARRAY_DESCRIPTOR line = {16, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CHECK(cuArrayCreate(&first, &line) || cuArrayCreate(&second, &line) || cuArrayGetDescriptor(&(line = {}), first));
  CHECK(cuMemcpyDtoA(first, 0, in, 16) || cuMemcpyAtoA(second, 0, first, 4, 8) || cuMemcpyHtoAAsync(second, 2, "XY", 2, stream));
  SHOW(cuMemcpyAtoD, out, second, 1, 6);
  CHECK(cuMemcpyAtoHAsync(host, first, 10, 4, stream) || cuStreamSynchronize(stream) || cuArrayDestroy(first));
  printf("an array of %zu: %.4s\n", line.Width, host);
}

void launches() {
  int letter = 'k';
  void *arguments[] = {&out, &letter};
  const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, 0, stream};
  SHOW(cuLaunchKernelEx, &config, put, arguments, nullptr);
  SHOW(cuLaunchCooperativeKernel, put, 1, 1, 1, 1, 1, 1, 0, stream, arguments);
  CHECK(cuFuncSetBlockShape(put, 1, 1, 1) || cuFuncSetSharedSize(put, 0) || cuParamSetSize(put, 12) || cuParamSetv(put, 0, &out, 8));
  CHECK(cuParamSeti(put, 8, 'i'));
  SHOW(cuLaunch, put);
  SHOW(cuLaunchGrid, put, 1, 1);
  CHECK(cuParamSetf(put, 8, bitCast<float>(0x3f800000 + 'f')));
  SHOW(cuLaunchGridAsync, put, 1, 1, stream);

  CUstreamBatchMemOpParams steps[2] = {};
  steps[0].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, out, {0x64636261}};
  steps[1].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, out, {0x64636261}};
  CHECK(cuStreamBatchMemOp(stream, 2, steps, 0));
  SHOW(cuStreamWaitValue64, stream, out, 0x2e2e2e2e64636261, CU_STREAM_WAIT_VALUE_EQ);
}

void graphs() {
  CUgraph graph;
  CUgraphExec instance;
  CUgraphNode kernel, copy, fill, values, other;
  int letter = 'K';
  void *arguments[] = {&out, &letter};
  CUDA_KERNEL_NODE_PARAMS launch = {put, 1, 1, 1, 1, 1, 1, 0, arguments};
  auto box = rows<CUDA_MEMCPY3D>();
  box.Height = box.Depth = box.srcHeight = box.dstHeight = 1, box.dstDevice = out + 1;
  CUDA_MEMSET_NODE_PARAMS bytes = {out + 4, 0, 'F', 1, 2, 1};
  CUstreamBatchMemOpParams step = {};
  step.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, out + 8, {0x56565656}};
  CUDA_BATCH_MEM_OP_NODE_PARAMS batch = {context, 1, &step};
  CUgraphNodeParams any = {CU_GRAPH_NODE_TYPE_MEMSET};
  any.memset = {out + 15, 0, '1', 1, 1, 1, context};
  CHECK(cuGraphCreate(&graph, 0) || cuGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
  CHECK(cuGraphAddMemcpyNode(&copy, graph, &kernel, 1, &box, context) || cuGraphAddMemsetNode(&fill, graph, &copy, 1, &bytes, context));
  CHECK(cuGraphAddBatchMemOpNode(&values, graph, &fill, 1, &batch) || cuGraphAddNode(&other, graph, &values, nullptr, 1, &any));
  ++letter, ++box.srcDevice, ++step.writeValue.value, ++any.memset.value;
  CHECK(cuGraphKernelNodeSetParams(kernel, &launch) || cuGraphMemcpyNodeSetParams(copy, &box));
  CHECK(cuGraphBatchMemOpNodeSetParams(values, &batch) || cuGraphNodeSetParams(other, &any) || cuGraphInstantiate(&instance, graph, 0));
  SHOW(cuGraphLaunch, instance, stream);
  CHECK(cuGraphKernelNodeGetParams(kernel, &(launch = {})) || cuGraphMemcpyNodeGetParams(copy, &(box = {})));
  CHECK(cuGraphBatchMemOpNodeGetParams(values, &(batch = {})));
  step = *batch.paramArray, batch.paramArray = &step, letter = *(int *)launch.kernelParams[1], launch.kernelParams = arguments;
  ++letter, ++box.srcDevice, ++step.writeValue.value, ++any.memset.value, ++bytes.value;
  CHECK(cuGraphExecKernelNodeSetParams(instance, kernel, &launch) || cuGraphExecMemcpyNodeSetParams(instance, copy, &box, context));
  CHECK(cuGraphExecMemsetNodeSetParams(instance, fill, &bytes, context) || cuGraphExecBatchMemOpNodeSetParams(instance, values, &batch));
  CHECK(cuGraphExecNodeSetParams(instance, other, &any));
  SHOW(cuGraphLaunch, instance, stream);

  CUgraphNodeParams choice = {CU_GRAPH_NODE_TYPE_CONDITIONAL};
  choice.conditional = {0, CU_GRAPH_COND_TYPE_SWITCH, 3, nullptr, context};
  CHECK(cuGraphCreate(&graph, 0) || cuGraphConditionalHandleCreate(&choice.conditional.handle, graph, context, 2, CU_GRAPH_COND_ASSIGN_DEFAULT));
  CHECK(cuGraphAddNode(&other, graph, nullptr, nullptr, 0, &choice));
  for (int body = 0; body < 3; ++body) letter = '0' + body, cuGraphAddKernelNode(&kernel, choice.conditional.phGraph_out[body], nullptr, 0, &launch);
  CHECK(cuGraphInstantiate(&instance, graph, 0));
  SHOW(cuGraphLaunch, instance, stream);
}

void queries(CUmodule module) {
  int version, major, minor, threads, blocks, grid, size, sizeWithFlags, clusterSize, clusters;
  unsigned count;
  size_t widest, offset, bytes;
  const char *name;
  CUuuid uuid = {};
  CUdevprop properties;
  CUcontext owner;
  CHECK(cuDriverGetVersion(&version) || cuDeviceGetUuid(&uuid, 0) || cuDeviceComputeCapability(&major, &minor, 0));
  CHECK(cuDeviceGetProperties(&properties, 0) || cuDeviceGetTexture1DLinearMaxWidth(&widest, CU_AD_FORMAT_FLOAT, 1, 0) || cuStreamGetCtx(stream, &owner));
  printf("CUDA 13 or later %d, a UUID %d, sm_%d%d, warps of %d, lines of %zu, own stream %d\n", version >= 13000,
         memcmp(&uuid, std::vector<char>(16).data(), 16) != 0, major, minor, properties.SIMDWidth, widest, owner == context);

  CUmoduleLoadingMode mode;
  CUfunctionLoadingState state;
  CUfunction listed;
  CUmodule home;
  CHECK(cuModuleGetLoadingMode(&mode) || cuModuleGetFunctionCount(&count, module) || cuModuleEnumerateFunctions(&listed, 1, module));
  CHECK(cuFuncGetModule(&home, put) || cuFuncGetName(&name, put) || cuFuncIsLoaded(&state, put));
  CHECK(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, put));
  printf("mode %d, %u function %s, listed %d, at home %d, loaded %d, %d threads\n", mode, count, name, listed == put, home == module, state, threads);

  CUlaunchAttribute pairs = {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  pairs.value.clusterDim = {2, 1, 1};
  const CUlaunchConfig config = {16, 1, 1, 128, 1, 1, 0, nullptr, &pairs, 1};
  CHECK(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, put, 96, 0, 0) || cuOccupancyMaxPotentialBlockSize(&grid, &size, put, nullptr, 0, 0));
  CHECK(cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &sizeWithFlags, put, nullptr, 0, 300, 0));
  CHECK(cuOccupancyMaxPotentialClusterSize(&clusterSize, put, &config) || cuOccupancyMaxActiveClusters(&clusters, put, &config));
  printf("%d blocks, of %d or %d, clusters of %d, some fit %d\n", blocks, size, sizeWithFlags, clusterSize, clusters > 0);

  FILE *file = fopen("put.ptx", "w");
  fputs(kPtx, file), fclose(file);
  CUlinkState linker;
  CUlibrary library, itsLibrary;
  CUkernel kernel;
  void *image;
  CHECK(cuLinkCreate(0, nullptr, nullptr, &linker) || cuLinkAddFile(linker, CU_JIT_INPUT_PTX, "put.ptx", 0, nullptr, nullptr) || remove("put.ptx"));
  CHECK(cuLinkComplete(linker, &image, &bytes) || cuLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
  CHECK(cuLibraryGetKernel(&kernel, library, "put") || cuKernelGetLibrary(&itsLibrary, kernel) || cuKernelGetName(&name, kernel));
  CHECK(cuKernelGetParamInfo(kernel, 1, &offset, &bytes) || cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 70000, kernel, 0));
  CHECK(cuKernelGetAttribute(&size, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel, 0));
  printf("kernel %s, at home %d, %zu bytes at %zu, %d shared\n", name, itsLibrary == library, bytes, offset, size);

  CUmemGenericAllocationHandle chunk, again;
  CUdeviceptr base;
  const CUmemAllocationProp plain = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE}};
  CHECK(cuMemCreate(&chunk, 2 << 20, &plain, 0) || cuMemAddressReserve(&base, 2 << 20, 0, 0, 0) || cuMemMap(base, 2 << 20, 0, chunk, 0));
  CHECK(cuMemRetainAllocationHandle(&again, (void *)(base + 8)) || cuCtxAttach(&owner, 0) || cuCtxDetach(owner) || cuCtxSynchronize());
  printf("the same chunk %d, attached %d\n", again == chunk, owner == context);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  CUmodule module;
  CHECK(cuInit(0) || cuCtxCreate(&context, nullptr, 0, 0) || cuStreamCreate(&stream, 0) || cuMemAllocHost((void **)&host, 64));
  CHECK(cuMemAlloc(&in, 32) || cuMemAlloc(&out, 16) || cuMemcpyHtoD(in, "abcdefghijklmnopqrstuvwxyz", 26) || cuMemsetD8(out, '.', 16));
  CHECK(cuModuleLoadFatBinary(&module, kPtx) || cuModuleGetFunction(&put, module, "put"));
  copies(), graphs(), queries(module), launches();
}
