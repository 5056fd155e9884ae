// Stream capture: work given to the streams that take part becomes the nodes of a graph.
#pragma once

#include "driver/graphs/graph.h"

#include <map>

namespace cuweft::driver {

class Stream;
struct HostThread;

class Capture : public std::enable_shared_from_this<Capture> {
public:
  // Use begin.
  Capture(Stream &origin, std::shared_ptr<Graph> graph, CUstreamCaptureMode mode);

  static void begin(Stream &origin, std::shared_ptr<Graph> graph, std::vector<Dependency> frontier,
                    CUstreamCaptureMode mode);
  // Fails if the capture was spoiled or has loose ends, but ends it then too.
  std::shared_ptr<Graph> end(const Stream &stream);
  void abandonIfBegunIn(const Stream &stream);
  static void abandonAllIn(const Context &context);

  unsigned long long id() const { return id_; }
  Graph &graph() const { return *graph_; }
  bool isOngoing() const { return graph_ != nullptr; }
  bool isSpoiled() const { return isSpoiled_; }

  // These fail if the capture is spoiled.
  void record(const Stream &stream, OperationPtr operation);
  // Makes the stream take part, and its next node depend on these too.
  void join(Stream &stream, std::span<const Dependency> nodes);
  // What the stream's next node will depend on.
  std::vector<Dependency> &frontierOf(const Stream &stream);

  // The frontier as arrays, which stay until the next such call for the stream.
  struct Report {
    std::vector<CUgraphNode> nodes;
    std::vector<CUgraphEdgeData> edges;
  };
  const Report &reportOn(const Stream &stream);

  // Fails, and so does everything else that is done with this capture.
  [[noreturn]] void spoil(CUresult result);

  // Each spoils the captures, if any, that the call being made would disturb.
  static void forbidAnyIn(const Context &context);
  static void forbidLegacyStreamOf(const Context &context);
  // For calls that a graph would not replay, such as cuMemAlloc. The capture modes decide.
  static void forbidUnsafeCall();

  static bool blocksLegacyStreamOf(const Context &context);

private:
  struct Member {
    std::shared_ptr<Stream> stream;
    std::vector<Dependency> frontier;
    Report report;
  };

  template <class Predicate> static void spoilAll(CUresult result, Predicate isDisturbed);
  bool hasStreamIn(const Context &context, bool mustBeBlocking) const;
  bool isJoined() const;
  std::shared_ptr<Graph> dissolve();

  const unsigned long long id_ = newId();
  const Stream *origin_;
  const HostThread *thread_;
  const CUstreamCaptureMode mode_;
  std::shared_ptr<Graph> graph_;
  std::map<const Stream *, Member> members_;
  bool isSpoiled_ = false;
};

} // namespace cuweft::driver
