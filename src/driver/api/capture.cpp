// Beginning and ending a capture, and asking about one.
#include "driver/streams/capture.h"
#include "driver/api/api.h"
#include "driver/core/host_thread.h"
#include "driver/streams/stream.h"

#include <utility>

namespace cuweft::driver {
namespace {

CUstreamCaptureMode checked(CUstreamCaptureMode mode) {
  require(unsigned(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED);
  return mode;
}

} // namespace

void api::cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  Capture::begin(*Stream::resolve(stream), std::make_shared<Graph>(), {}, checked(mode));
}

void api::cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                      const CUgraphNode *dependencies, const CUgraphEdgeData *edges,
                                      size_t count, CUstreamCaptureMode mode) {
  Graph &target = Graph::from(graph);
  Capture::begin(*Stream::resolve(stream), target.share(),
                 target.dependenciesFrom(dependencies, edges, count), checked(mode));
}

void api::cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  const std::shared_ptr<Stream> origin = Stream::resolve(stream);
  setOptional(graph, nullptr);
  require(origin->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE);
  const std::shared_ptr<Graph> captured = origin->capture->end(*origin);
  if (graph)
    *graph = captured->owner == Graph::Owner::Program ? captured->publish() : captured->handle();
}

void api::cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  api::cuStreamGetCaptureInfo(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

void api::cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                 CUgraph *graph, const CUgraphNode **dependencies,
                                 const CUgraphEdgeData **edges, size_t *count) {
  const std::shared_ptr<Stream> asked = Stream::resolve(stream);
  require(!asked->isLegacy() || !Capture::blocksLegacyStreamOf(asked->context()),
          CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  Capture *capture = asked->capture.get();
  required(status) = !capture               ? CU_STREAM_CAPTURE_STATUS_NONE
                     : capture->isSpoiled() ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                            : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;
  setOptional(id, capture->id());
  setOptional(graph, capture->graph().handle());
  const Capture::Report &report = capture->reportOn(*asked);
  setOptional(dependencies, report.nodes.data());
  setOptional(edges, report.edges.data());
  setOptional(count, report.nodes.size());
}

void api::cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies,
                                            const CUgraphEdgeData *edges, size_t count,
                                            unsigned flags) {
  const std::shared_ptr<Stream> member = Stream::resolve(stream);
  requireFlags(flags, CU_STREAM_SET_CAPTURE_DEPENDENCIES);
  require(member->capture != nullptr, CUDA_ERROR_ILLEGAL_STATE);
  Capture &capture = *member->capture;
  const std::vector<Dependency> nodes =
      capture.graph().dependenciesFrom(dependencies, edges, count);
  if (flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES) capture.frontierOf(*member).clear();
  capture.join(*member, nodes);
}

void api::cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  *mode = std::exchange(thisThread().captureMode, checked(required(mode)));
}

} // namespace cuweft::driver
