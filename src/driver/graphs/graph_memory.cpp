#include "driver/graphs/graph_memory.h"

#include "driver/graphs/graph.h"
#include "driver/memory/pool.h"

#include <algorithm>
#include <utility>

namespace cuweft::driver {

// The body of a conditional node takes such a node too, but then cannot be instantiated.
static void requireMayOwnMemory(const Graph &graph) {
  require(graph.owner == Graph::Owner::Program || graph.owner == Graph::Owner::ConditionalNode,
          CUDA_ERROR_NOT_SUPPORTED);
}

cpu::Heap &graphHeapOf(Device &device) {
  if (!device.graphHeap)
    device.graphHeap = std::make_shared<cpu::Heap>(cpu::MemoryKind::Device, device.ordinal,
                                                   cpu::Heap::Spares::Released);
  return *device.graphHeap;
}

// It stays registered while it is live, or while its node could make it so again.
class GraphAllocation final : public Allocation {
public:
  GraphAllocation(int device, std::shared_ptr<cpu::Memory> memory)
      : Allocation(Origin::Graph, nullptr, device, std::move(memory)) {}

  void free(StreamId) override {
    require(isLive);
    endLife();
  }

  void endLife() {
    isLive = false;
    if (!hasNode) return removeAllocation(*this);
    seemsFreed_ = activeTool;
    if (seemsFreed_) activeTool->freed({origin, start, bytes});
  }

  // A tool hears of each allocation and each free, in turns.
  void showToTool() {
    if (std::exchange(seemsFreed_, false)) addAllocation(shared_from_this());
  }

  bool isLive = false, hasNode = true;
  // By their handles, which are never given out again.
  CUgraph allocatingGraph = nullptr, freeingGraph = nullptr;

private:
  bool seemsFreed_ = false;
};

AllocationNode::AllocationNode(const CUDA_MEM_ALLOC_NODE_PARAMS &parameters)
    : parameters_(parameters) {
  const CUmemPoolProps &pool = parameters.poolProps;
  require(pool.allocType == CU_MEM_ALLOCATION_TYPE_PINNED && parameters.bytesize &&
          pool.location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
          (parameters.accessDescs || !parameters.accessDescCount));
  require(!pool.handleTypes, CUDA_ERROR_NOT_SUPPORTED);
  Device &device = Device::from(pool.location.id);
  cpu::Heap &heap = graphHeapOf(device);
  access_.assign(parameters.accessDescs, parameters.accessDescs + parameters.accessDescCount);
  // As on a GPU, a peer may gain access to more than this allocation.
  for (const auto &[location, flags] : access_)
    if (flags)
      heap.setPeerAccess(Device::from(ordinalOf(location)).ordinal, cpu::Access::ReadWrite);

  allocation_ = std::make_shared<GraphAllocation>(device.ordinal,
                                                  newMemory(device.graphHeap, parameters.bytesize));
  parameters_.accessDescs = access_.data();
  parameters_.dptr = addAllocation(allocation_);
  for (uint64_t *mark : {&device.graphUsedHigh, &device.graphReservedHigh})
    *mark = std::max(*mark, heap.reservedBytes());
}

AllocationNode::~AllocationNode() {
  allocation_->hasNode = false;
  if (allocation_->isLive) return;
  allocation_->showToTool();
  removeAllocation(*allocation_);
}

bool AllocationNode::isLive() const { return allocation_->isLive; }

void AllocationNode::joinGraph(const Graph &graph) const {
  requireMayOwnMemory(graph);
  allocation_->allocatingGraph = graph.handle();
}

TaskPtr AllocationNode::schedule(const QueuePtr &queue, Predecessors after) const {
  allocation_->isLive = true;
  allocation_->showToTool();
  return Operation::schedule(queue, after);
}

FreeNode::FreeNode(CUdeviceptr pointer)
    : allocation_(std::static_pointer_cast<GraphAllocation>(
          allocationAt<GraphAllocation>(pointer).shared_from_this())) {}

CUdeviceptr FreeNode::pointer() const { return allocation_->start; }

bool FreeNode::isLive() const { return allocation_->isLive; }

// An allocation is freed once by its own graph, or else by others.
void FreeNode::joinGraph(const Graph &graph) const {
  requireMayOwnMemory(graph);
  const CUgraph own = allocation_->allocatingGraph, earlier = allocation_->freeingGraph;
  require(!earlier || (earlier != graph.handle() && earlier != own && graph.handle() != own));
  allocation_->freeingGraph = graph.handle();
}

TaskPtr FreeNode::schedule(const QueuePtr &queue, Predecessors after) const {
  if (allocation_->isLive) allocation_->endLife();
  return Operation::schedule(queue, after);
}

} // namespace cuweft::driver
