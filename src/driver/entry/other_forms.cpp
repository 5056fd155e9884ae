#include "driver/entry/other_forms.h"

#include "driver/api/api.h"
#include "driver/core/context.h"
#include "driver/streams/capture.h"

#include <cstring>

namespace cuweft::driver {
namespace {

// Before CUDA 12, a kernel node's parameters ended here.
constexpr size_t kOldKernelNodeBytes = offsetof(CUDA_KERNEL_NODE_PARAMS, kern);

CUDA_KERNEL_NODE_PARAMS widened(const void *old) {
  require(old);
  CUDA_KERNEL_NODE_PARAMS parameters = {};
  std::memcpy(&parameters, old, kOldKernelNodeBytes);
  return parameters;
}

} // namespace

void other_forms::getProcAddress(const char *symbol, void **address, int version,
                                 cuuint64_t flags) {
  api::cuGetProcAddress(symbol, address, version, flags, nullptr);
  require(*address, CUDA_ERROR_NOT_FOUND);
}

void other_forms::createContext(CUcontext *context, unsigned flags, CUdevice device) {
  api::cuCtxCreate(context, nullptr, flags, device);
}

void other_forms::createContextWithAffinity(CUcontext *context, CUexecAffinityParam *affinities,
                                            int count, unsigned flags, CUdevice device) {
  CUctxCreateParams parameters = {affinities, count};
  api::cuCtxCreate(context, &parameters, flags, device);
}

void other_forms::synchronizeContext(CUcontext context) {
  Context &awaited = Context::fromOrCurrent(context);
  Capture::forbidAnyIn(awaited);
  awaited.synchronize();
}

void other_forms::getDeviceOfContext(CUdevice *device, CUcontext context) {
  if (!context) return api::cuCtxGetDevice(device);
  required(device) = Context::from(context).device();
}

void other_forms::advise(CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUdevice device) {
  api::cuMemAdvise(pointer, bytes, advice, cuweftLocationOf(device));
}

void other_forms::prefetch(CUdeviceptr pointer, size_t bytes, CUdevice device, CUstream stream) {
  api::cuMemPrefetchAsync(pointer, bytes, cuweftLocationOf(device), 0, stream);
}

void other_forms::copyBatch(CUdeviceptr *to, CUdeviceptr *from, size_t *bytes, size_t count,
                            CUmemcpyAttributes *attributes, size_t *attributeStarts,
                            size_t attributeCount, size_t *failedIndex, CUstream stream) {
  setOptional(failedIndex, SIZE_MAX);
  api::cuMemcpyBatchAsync(to, from, bytes, count, attributes, attributeStarts, attributeCount,
                          stream);
}

void other_forms::copyBoxes(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, size_t *failedIndex,
                            unsigned long long flags, CUstream stream) {
  setOptional(failedIndex, SIZE_MAX);
  api::cuMemcpy3DBatchAsync(count, copies, flags, stream);
}

void other_forms::bindRows(CUtexref texture, const CUDA_ARRAY_DESCRIPTOR *descriptor,
                           CUdeviceptr pointer, size_t pitch) {
  api::cuTexRefSetAddress2D(texture, descriptor, pointer, pitch);
}

void other_forms::beginCapture(CUstream stream) {
  api::cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

void other_forms::getCaptureStatus(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id) {
  getCaptureInfo(stream, status, id, nullptr, nullptr, nullptr);
}

void other_forms::getCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                 CUgraph *graph, const CUgraphNode **nodes, size_t *count) {
  api::cuStreamGetCaptureInfo(stream, status, id, graph, nodes, nullptr, count);
}

void other_forms::updateCaptureDependencies(CUstream stream, CUgraphNode *nodes, size_t count,
                                            unsigned flags) {
  api::cuStreamUpdateCaptureDependencies(stream, nodes, nullptr, count, flags);
}

void other_forms::getEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count) {
  api::cuGraphGetEdges(graph, from, to, nullptr, count);
}

void other_forms::getDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  api::cuGraphNodeGetDependencies(node, nodes, nullptr, count);
}

void other_forms::getDependents(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  api::cuGraphNodeGetDependentNodes(node, nodes, nullptr, count);
}

void other_forms::addDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                  size_t count) {
  api::cuGraphAddDependencies(graph, from, to, nullptr, count);
}

void other_forms::removeDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                     size_t count) {
  api::cuGraphRemoveDependencies(graph, from, to, nullptr, count);
}

void other_forms::addNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                          size_t count, CUgraphNodeParams *parameters) {
  api::cuGraphAddNode(node, graph, dependencies, nullptr, count, parameters);
}

void other_forms::addKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, const void *old) {
  const CUDA_KERNEL_NODE_PARAMS parameters = widened(old);
  api::cuGraphAddKernelNode(node, graph, dependencies, count, &parameters);
}

void other_forms::getKernelNode(CUgraphNode node, void *old) {
  require(old);
  CUDA_KERNEL_NODE_PARAMS parameters = {};
  api::cuGraphKernelNodeGetParams(node, &parameters);
  std::memcpy(old, &parameters, kOldKernelNodeBytes);
}

void other_forms::setKernelNode(CUgraphNode node, const void *old) {
  const CUDA_KERNEL_NODE_PARAMS parameters = widened(old);
  api::cuGraphKernelNodeSetParams(node, &parameters);
}

void other_forms::setExecutableKernelNode(CUgraphExec executable, CUgraphNode node,
                                          const void *old) {
  const CUDA_KERNEL_NODE_PARAMS parameters = widened(old);
  api::cuGraphExecKernelNodeSetParams(executable, node, &parameters);
}

void other_forms::instantiate(CUgraphExec *executable, CUgraph graph, CUgraphNode *errorNode,
                              char *log, size_t logBytes) {
  setOptional(errorNode, nullptr);
  copyText(log, logBytes, "");
  api::cuGraphInstantiateWithFlags(executable, graph, 0);
}

void other_forms::updateExecutable(CUgraphExec executable, CUgraph graph, CUgraphNode *errorNode,
                                   CUgraphExecUpdateResult *result) {
  require(result);
  CUgraphExecUpdateResultInfo info = {};
  const auto report = [&] {
    *result = info.result;
    setOptional(errorNode, info.errorNode);
  };
  try {
    api::cuGraphExecUpdate(executable, graph, &info);
  } catch (const Failure &) {
    report();
    throw;
  }
  report();
}

} // namespace cuweft::driver
