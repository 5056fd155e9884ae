// The nodes that the two APIs describe differently: kernels, copies, fills and conditions.
#include "runtime/api.h"
#include "runtime/contexts.h"
#include "runtime/copy.h"
#include "runtime/registry.h"

namespace cuweft::runtime {
namespace {

// For cudaKernelNodeParams and its V2.
template <class Params> CUDA_KERNEL_NODE_PARAMS kernelNode(const Params &params) {
  const auto &[kernel, grid, block, sharedBytes, arguments, extra] = params;
  return {functionOf(kernel), grid.x,    grid.y, grid.z, block.x, block.y, block.z,
          sharedBytes,        arguments, extra};
}

CUgraphNodeParams anyNode(const cudaGraphNodeParams &params) {
  // Where the driver wants more than the runtime has, it comes last.
  auto node = twin<CUgraphNodeParams>(params);
  switch (params.type) {
  case cudaGraphNodeTypeKernel: node.kernel = kernelNode(params.kernel); break;
  case cudaGraphNodeTypeMemset: node.memset.ctx = currentContext(); break;
  case cudaGraphNodeTypeConditional: node.conditional.ctx = currentContext(); break;
  case cudaGraphNodeTypeMemcpy:
    node.memcpy = {params.memcpy.flags, 0, currentContext(), boxCopy(params.memcpy.copyParams)};
    break;
  default: break;
  }
  return node;
}

CUDA_MEMCPY3D toSymbol(const void *symbol, const void *src, size_t bytes, size_t offset,
                       cudaMemcpyKind kind) {
  return linearCopy(symbolDestination(symbol, bytes, offset, kind), src, bytes, kind);
}

CUDA_MEMCPY3D fromSymbol(void *dst, const void *symbol, size_t bytes, size_t offset,
                         cudaMemcpyKind kind) {
  return linearCopy(dst, symbolSource(symbol, bytes, offset, kind), bytes, kind);
}

void addCopy(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
             const CUDA_MEMCPY3D &copy) {
  driver::cuGraphAddMemcpyNode(node, graph, after, count, &copy, currentContext());
}

void setCopy(cudaGraphNode_t node, const CUDA_MEMCPY3D &copy) {
  driver::cuGraphMemcpyNodeSetParams(node, &copy);
}

void setCopy(cudaGraphExec_t executable, cudaGraphNode_t node, const CUDA_MEMCPY3D &copy) {
  driver::cuGraphExecMemcpyNodeSetParams(executable, node, &copy, currentContext());
}

} // namespace

void api::cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                           const cudaGraphEdgeData *edges, size_t count,
                           cudaGraphNodeParams *params) {
  CUgraphNodeParams converted = anyNode(required(params));
  driver::cuGraphAddNode(node, graph, after, edges, count, &converted);
  if (params->type == cudaGraphNodeTypeMemAlloc)
    params->alloc.dptr = twin<void *>(converted.alloc.dptr);
  if (params->type == cudaGraphNodeTypeConditional)
    params->conditional.phGraph_out = converted.conditional.phGraph_out;
}

void api::cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params) {
  CUgraphNodeParams converted = anyNode(required(params));
  driver::cuGraphNodeSetParams(node, &converted);
}

void api::cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                     cudaGraphNodeParams *params) {
  CUgraphNodeParams converted = anyNode(required(params));
  driver::cuGraphExecNodeSetParams(executable, node, &converted);
}

void api::cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                           unsigned defaultValue, unsigned flags) {
  driver::cuGraphConditionalHandleCreate(handle, graph, currentContext(), defaultValue, flags);
}

void api::cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const cudaKernelNodeParams *params) {
  const CUDA_KERNEL_NODE_PARAMS converted = kernelNode(required(params));
  driver::cuGraphAddKernelNode(node, graph, after, count, &converted);
}

void api::cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params) {
  const CUDA_KERNEL_NODE_PARAMS converted = kernelNode(required(params));
  driver::cuGraphKernelNodeSetParams(node, &converted);
}

void api::cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaKernelNodeParams *params) {
  const CUDA_KERNEL_NODE_PARAMS converted = kernelNode(required(params));
  driver::cuGraphExecKernelNodeSetParams(executable, node, &converted);
}

void api::cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params) {
  CUDA_KERNEL_NODE_PARAMS found = {};
  driver::cuGraphKernelNodeGetParams(node, &found);
  const void *kernel = stubOf(found.kern, found.func);
  if (!kernel) kernel = found.kern;
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  required(params) = {const_cast<void *>(kernel),
                      {found.gridDimX, found.gridDimY, found.gridDimZ},
                      {found.blockDimX, found.blockDimY, found.blockDimZ},
                      found.sharedMemBytes,
                      found.kernelParams,
                      found.extra};
}

void api::cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const cudaMemsetParams *params) {
  driver::cuGraphAddMemsetNode(node, graph, after, count, params, currentContext());
}

void api::cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaMemsetParams *params) {
  driver::cuGraphExecMemsetNodeSetParams(executable, node, params, currentContext());
}

void api::cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params) {
  CUDA_MEMCPY3D copy = {};
  driver::cuGraphMemcpyNodeGetParams(node, &copy);
  required(params) = runtimeParams(copy);
}

void api::cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const cudaMemcpy3DParms *params) {
  addCopy(node, graph, after, count, boxCopy(required(params)));
}

void api::cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count, void *dst,
                                   const void *src, size_t bytes, cudaMemcpyKind kind) {
  addCopy(node, graph, after, count, linearCopy(dst, src, bytes, kind));
}

void api::cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                         const cudaGraphNode_t *after, size_t count,
                                         const void *symbol, const void *src, size_t bytes,
                                         size_t offset, cudaMemcpyKind kind) {
  addCopy(node, graph, after, count, toSymbol(symbol, src, bytes, offset, kind));
}

void api::cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *after, size_t count, void *dst,
                                           const void *symbol, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind) {
  addCopy(node, graph, after, count, fromSymbol(dst, symbol, bytes, offset, kind));
}

void api::cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *params) {
  setCopy(node, boxCopy(required(params)));
}

void api::cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                         size_t bytes, cudaMemcpyKind kind) {
  setCopy(node, linearCopy(dst, src, bytes, kind));
}

void api::cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                               const void *src, size_t bytes, size_t offset,
                                               cudaMemcpyKind kind) {
  setCopy(node, toSymbol(symbol, src, bytes, offset, kind));
}

void api::cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                 const void *symbol, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  setCopy(node, fromSymbol(dst, symbol, bytes, offset, kind));
}

void api::cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaMemcpy3DParms *params) {
  setCopy(executable, node, boxCopy(required(params)));
}

void api::cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             void *dst, const void *src, size_t bytes,
                                             cudaMemcpyKind kind) {
  setCopy(executable, node, linearCopy(dst, src, bytes, kind));
}

void api::cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                   const void *symbol, const void *src,
                                                   size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  setCopy(executable, node, toSymbol(symbol, src, bytes, offset, kind));
}

void api::cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                     cudaGraphNode_t node, void *dst,
                                                     const void *symbol, size_t bytes,
                                                     size_t offset, cudaMemcpyKind kind) {
  setCopy(executable, node, fromSymbol(dst, symbol, bytes, offset, kind));
}

} // namespace cuweft::runtime
