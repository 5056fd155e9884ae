// Copies and fills, of boxes of bytes in general.
#pragma once

#include "driver/core/operation.h"
#include "driver/memory/allocation.h"

namespace cuweft::driver {

class Copy final : public OperationOf<CU_GRAPH_NODE_TYPE_MEMCPY, Work::Kind::Device> {
public:
  explicit Copy(const CUDA_MEMCPY3D &parameters);

  const CUDA_MEMCPY3D &parameters() const { return parameters_; }
  size_t bytes() const { return parameters_.WidthInBytes * parameters_.Height * parameters_.Depth; }
  const Reach &source() const { return source_.start; }
  const Reach &destination() const { return destination_.start; }

  // Reads the source now, so that the program may change it. Only before the copy is submitted.
  void stageSource();
  // Tells a tool that the copy is for a graph, and so outlives its call.
  void keepForGraph();

  TaskFacts describe() const override;
  void run(const Queue &queue) const override;

  struct Box {
    Reach start;
    size_t rowPitch = 0, slicePitch = 0;
    size_t extent = 0; // From its first byte to its last.
    std::shared_ptr<const void> keeper;
  };

private:
  void move(const Box &to, const Box &from) const;

  CUDA_MEMCPY3D parameters_;
  Box source_, destination_;
  std::vector<std::byte> staged_;
};

class Fill final : public OperationOf<CU_GRAPH_NODE_TYPE_MEMSET, Work::Kind::Device> {
public:
  explicit Fill(const CUDA_MEMSET_NODE_PARAMS &parameters);

  // Whether it starts in an allocation from a heap, and ends beyond that.
  static bool overruns(const CUDA_MEMSET_NODE_PARAMS &parameters);

  const CUDA_MEMSET_NODE_PARAMS &parameters() const { return parameters_; }
  bool isEmpty() const { return !parameters_.width || !parameters_.height; }
  const Reach &destination() const { return destination_; }

  TaskFacts describe() const override;
  void run(const Queue &queue) const override;

private:
  CUDA_MEMSET_NODE_PARAMS parameters_;
  Reach destination_;
};

} // namespace cuweft::driver
