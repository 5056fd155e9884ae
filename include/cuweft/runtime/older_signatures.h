/* The signatures that CUDA 11 and 12 gave to calls which CUDA 13 changed. Part of
 * cuda_runtime_api.h. */
#pragma once

/* CUDA 12 offered today's signatures under these names. */
#define cudaGetDeviceProperties_v2 cudaGetDeviceProperties
#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define cudaGraphAddNode_v2 cudaGraphAddNode
#define cudaGraphGetEdges_v2 cudaGraphGetEdges
#define cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependencies
#define cudaGraphNodeGetDependentNodes_v2 cudaGraphNodeGetDependentNodes
#define cudaGraphAddDependencies_v2 cudaGraphAddDependencies
#define cudaGraphRemoveDependencies_v2 cudaGraphRemoveDependencies
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
#define cudaStreamUpdateCaptureDependencies_v2 cudaStreamUpdateCaptureDependencies

#ifdef __cplusplus
/* Programs may include the C header inside extern "C". The functions are static because what they
 * call depends on the source's default stream. */
extern "C++" {

namespace __cuweft {

static inline cudaMemLocation locationOf(int device) {
  const cudaMemLocation host = {cudaMemLocationTypeHost, 0};
  const cudaMemLocation other = {cudaMemLocationTypeDevice, device};
  return device == cudaCpuDeviceId ? host : other;
}

} // namespace __cuweft

static inline cudaError_t cudaMemPrefetchAsync(const void *memory, size_t bytes, int device,
                                               cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, bytes, __cuweft::locationOf(device), 0, stream);
}

static inline cudaError_t cudaMemAdvise(const void *memory, size_t bytes, cudaMemoryAdvise advice,
                                        int device) {
  return cudaMemAdvise(memory, bytes, advice, __cuweft::locationOf(device));
}

static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *after, size_t count,
                                           cudaGraphNodeParams *params) {
  return cudaGraphAddNode(node, graph, after, NULL, count, params);
}

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                            cudaGraphNode_t *to, size_t *count) {
  return cudaGraphGetEdges(graph, from, to, NULL, count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                       size_t *count) {
  return cudaGraphNodeGetDependencies(node, nodes, NULL, count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                         cudaGraphNode_t *nodes, size_t *count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, NULL, count);
}

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                   const cudaGraphNode_t *to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, NULL, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t *from,
                                                      const cudaGraphNode_t *to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, NULL, count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t *after, size_t count,
                                                              unsigned int flags = 0) {
  return cudaStreamUpdateCaptureDependencies(stream, after, (const cudaGraphEdgeData *)NULL, count,
                                             flags);
}

/* A template, so that a null `count` is not ambiguous. */
template <class Count>
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **after, Count *count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, after, NULL, count);
}

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                               cudaGraphNode_t *errorNode, char *log,
                                               size_t logBytes) {
  cudaGraphInstantiateParams params = cudaGraphInstantiateParams();
  const cudaError_t status = cudaGraphInstantiateWithParams(executable, graph, &params);
  if (errorNode) *errorNode = params.errNode_out;
  if (log && logBytes) *log = 0;
  return status;
}

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                              cudaGraphNode_t *errorNode,
                                              cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = cudaGraphExecUpdateResultInfo();
  const cudaError_t status = cudaGraphExecUpdate(executable, graph, &info);
  if (errorNode) *errorNode = info.errorNode;
  if (result) *result = info.result;
  return status;
}
}
#endif
