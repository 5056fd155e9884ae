// Nodes that allocate and free. An allocation has its memory from the making of its node on, so its
// address never changes; launches only mark it as live or not.
#pragma once

#include "driver/core/driver.h"
#include "driver/core/operation.h"

#include <vector>

namespace cuweft::driver {

class GraphAllocation;

cpu::Heap &graphHeapOf(Device &device);

class AllocationNode final : public OperationOf<CU_GRAPH_NODE_TYPE_MEM_ALLOC> {
public:
  explicit AllocationNode(const CUDA_MEM_ALLOC_NODE_PARAMS &parameters);
  ~AllocationNode() override;

  const CUDA_MEM_ALLOC_NODE_PARAMS &parameters() const { return parameters_; }
  // An earlier launch has allocated it, and nothing has freed it since.
  bool isLive() const;
  void joinGraph(const Graph &graph) const override;
  TaskPtr schedule(const QueuePtr &queue, Predecessors after) const override;

private:
  CUDA_MEM_ALLOC_NODE_PARAMS parameters_;
  std::vector<CUmemAccessDesc> access_;
  std::shared_ptr<GraphAllocation> allocation_;
};

class FreeNode final : public OperationOf<CU_GRAPH_NODE_TYPE_MEM_FREE> {
public:
  explicit FreeNode(CUdeviceptr pointer);

  CUdeviceptr pointer() const;
  bool isLive() const;
  void joinGraph(const Graph &graph) const override;
  TaskPtr schedule(const QueuePtr &queue, Predecessors after) const override;

private:
  std::shared_ptr<GraphAllocation> allocation_;
};

} // namespace cuweft::driver
