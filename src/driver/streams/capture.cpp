#include "driver/streams/capture.h"

#include "driver/core/host_thread.h"
#include "driver/streams/stream.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace cuweft::driver {

Capture::Capture(Stream &origin, std::shared_ptr<Graph> graph, CUstreamCaptureMode mode)
    : origin_(&origin), thread_(&thisThread()), mode_(mode), graph_(std::move(graph)) {}

void Capture::begin(Stream &origin, std::shared_ptr<Graph> graph, std::vector<Dependency> frontier,
                    CUstreamCaptureMode mode) {
  require(!origin.isLegacy(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  require(!origin.capture, CUDA_ERROR_ILLEGAL_STATE);
  origin.capture = std::make_shared<Capture>(origin, std::move(graph), mode);
  origin.capture->members_[&origin] = {origin.share(), std::move(frontier)};
  ++origin.capture->graph_->captures;
  theDriver().captures.push_back(origin.capture.get());
}

std::shared_ptr<Graph> Capture::end(const Stream &stream) {
  if (&stream != origin_) spoil(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
  const CUresult result = mode_ != CU_STREAM_CAPTURE_MODE_RELAXED && thread_ != &thisThread()
                              ? CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD
                          : isSpoiled_  ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
                          : !isJoined() ? CUDA_ERROR_STREAM_CAPTURE_UNJOINED
                                        : CUDA_SUCCESS;
  std::shared_ptr<Graph> graph = dissolve();
  if (result) fail(result);
  return graph;
}

void Capture::abandonIfBegunIn(const Stream &stream) {
  if (&stream == origin_) dissolve();
}

void Capture::abandonAllIn(const Context &context) {
  for (Capture *capture : std::vector(theDriver().captures))
    if (capture->hasStreamIn(context, false)) capture->dissolve();
}

std::shared_ptr<Graph> Capture::dissolve() {
  const std::shared_ptr<Capture> self = shared_from_this();
  std::erase(theDriver().captures, this);
  for (const auto &[stream, member] : std::exchange(members_, {})) member.stream->capture.reset();
  --graph_->captures;
  return std::move(graph_);
}

// Whether the origin has waited for the work of every other stream.
bool Capture::isJoined() const {
  std::vector<Dependency> pending = members_.at(origin_).frontier;
  std::unordered_set<const Node *> awaited;
  while (!pending.empty()) {
    const Node *node = pending.back().node;
    pending.pop_back();
    if (awaited.insert(node).second)
      pending.insert(pending.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::ranges::all_of(members_, [&](const auto &member) {
    return std::ranges::all_of(member.second.frontier,
                               [&](const Dependency &last) { return awaited.contains(last.node); });
  });
}

std::vector<Dependency> &Capture::frontierOf(const Stream &stream) {
  require(!isSpoiled_, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  return members_.at(&stream).frontier;
}

void Capture::record(const Stream &stream, OperationPtr operation) {
  std::vector<Dependency> &frontier = frontierOf(stream);
  frontier = {{&graph_->add(std::move(operation), frontier)}};
}

void Capture::join(Stream &stream, std::span<const Dependency> nodes) {
  require(!isSpoiled_, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  if (stream.isLegacy()) spoil(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  if (stream.capture && stream.capture.get() != this) {
    stream.capture->isSpoiled_ = true;
    spoil(CUDA_ERROR_STREAM_CAPTURE_MERGE);
  }
  stream.capture = shared_from_this();
  Member &member = members_[&stream];
  member.stream = stream.share();
  for (const Dependency &added : nodes)
    if (std::ranges::count(member.frontier, added.node, &Dependency::node) == 0)
      member.frontier.push_back(added);
}

const Capture::Report &Capture::reportOn(const Stream &stream) {
  Member &member = members_.at(&stream);
  member.report.nodes.clear();
  member.report.edges.clear();
  for (const Dependency &last : member.frontier) {
    member.report.nodes.push_back(last.node->handle());
    member.report.edges.push_back(last.data);
  }
  return member.report;
}

void Capture::spoil(CUresult result) {
  isSpoiled_ = true;
  fail(result);
}

template <class Predicate> void Capture::spoilAll(CUresult result, Predicate isDisturbed) {
  bool isAnyDisturbed = false;
  for (Capture *capture : theDriver().captures)
    if (isDisturbed(*capture)) isAnyDisturbed = capture->isSpoiled_ = true;
  require(!isAnyDisturbed, result);
}

bool Capture::hasStreamIn(const Context &context, bool mustBeBlocking) const {
  return std::ranges::any_of(members_, [&](const auto &member) {
    return &member.first->context() == &context && (!mustBeBlocking || member.first->isBlocking());
  });
}

void Capture::forbidAnyIn(const Context &context) {
  spoilAll(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
           [&](const Capture &capture) { return capture.hasStreamIn(context, false); });
}

void Capture::forbidLegacyStreamOf(const Context &context) {
  spoilAll(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
           [&](const Capture &capture) { return capture.hasStreamIn(context, true); });
}

bool Capture::blocksLegacyStreamOf(const Context &context) {
  return std::ranges::any_of(theDriver().captures, [&](const Capture *capture) {
    return capture->hasStreamIn(context, true);
  });
}

void Capture::forbidUnsafeCall() {
  spoilAll(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, [](const Capture &capture) {
    const HostThread &thread = thisThread();
    const CUstreamCaptureMode laxer = std::max(capture.mode_, thread.captureMode);
    return laxer == CU_STREAM_CAPTURE_MODE_GLOBAL ||
           (laxer == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL && capture.thread_ == &thread);
  });
}

} // namespace cuweft::driver
