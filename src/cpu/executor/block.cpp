#include "cpu/executor/block.h"

#include "cpu/base/device_model.h"
#include "cpu/base/faults.h"
#include "cpu/executor/runner.h"
#include "cpu/executor/warp_operations.h"
#include "cpu/services/async/async_unit.h"
#include "cpu/services/services.h"
#include "cpu/services/texture/sampler.h"
#include "support/alignment.h"

#include <cstring>

namespace cuweft::cpu {
namespace {

using abi::BlockValue;
using abi::kWarpSize;

// A native frame is several times a GPU's, and what fits there must fit here.
size_t threadStackBytes(const Grid &grid) {
  constexpr size_t kFrameGrowth = 16, kSpillBytes = 16 * 1024, kAlignment = 256;
  const size_t bytes = abi::kCallbackStackBytes + kSpillBytes + grid.code.localBytes +
                       kFrameGrowth * grid.launch.stackBytes;
  // All stacks are aligned alike, so that a variable has the same local address on each. An odd
  // multiple keeps their ends out of each other's cache sets.
  return (bytes / kAlignment | 1) * kAlignment;
}

} // namespace

Block::Block() {
  exchanges = exchanges_.data();
  callbacks = {
      .park = park,
      .exchange =
          [](BlockContext *context, uint32_t warp, LaneMask lanes, abi::Wait operation) {
            performWarpOperation(*context, warp, lanes, operation);
          },
      .serve = serve,
      .fault = raiseFault,
      .emptyLog = [](BlockContext *context) { static_cast<Block *>(context)->deliverEvents(); },
      .passBarrier =
          [](BlockContext *context) { static_cast<Block *>(context)->barrierCompleted(0); },
  };
}

void Block::bind(const Grid &grid, unsigned rank, std::byte *sharedMemory, const Seat &seat,
                 ClusterObserver *observer, AsyncUnit &async) {
  async_ = &async;
  grid_ = &grid;
  runner_ = &seat.runner;
  observer_ = observer;
  rank_ = rank;
  log_.bind(observer, rank);
  const Launch &launch = grid.launch;
  const size_t warps = divideRoundingUp(launch.block.volume(), kWarpSize);
  const bool onFibers = grid.code.execution == abi::Execution::Threads;
  if (onFibers) threads_.resize(launch.block.volume());
  localStride_ = onFibers ? threadStackBytes(grid) : grid.code.localBytes;

  parameters = launch.parameters.data();
  symbols = launch.kernel->symbolAddresses.data();
  stackLimit = seat.stackLimit;
  shared = sharedMemory;
  local = localMemory_.atLeast(warps * kWarpSize * localStride_);
  frames =
      frameMemory_.atLeast(warps * (onFibers ? kWarpSize * localStride_ : grid.code.frameBytes));

  set(BlockValue::BlockSizeX, launch.block);
  set(BlockValue::GridSizeX, launch.grid);
  set(BlockValue::ClusterSizeX, launch.cluster.value_or(abi::Dim3{}));
  set(BlockValue::HasClusters, launch.cluster.has_value());
  set(BlockValue::DynamicSharedBytes, launch.dynamicSharedBytes);
  set(BlockValue::GridId, grid.id);
  set(BlockValue::Multiprocessor, seat.multiprocessor);
  set(BlockValue::MultiprocessorCount, multiprocessorCount());
  set(BlockValue::SharedOrigin, rank * abi::kSharedStride);
  set(BlockValue::SharedWindow, grid.view.pointerTo(shared));
  set(BlockValue::ParameterWindow, grid.view.pointerTo(parameters));
  set(BlockValue::LocalWindowBytes, localStride_);
  set(BlockValue::LocalMemory, grid.view.pointerTo(local));
  set(BlockValue::ViewOffset, grid.view.offset);
  set(BlockValue::HostPageEntries, grid.view.pointerTo(grid.view.hostPages.entries));
  set(BlockValue::HostPageMask, grid.view.hostPages.pageMask);
  set(BlockValue::GridWorkspace, launch.gridWorkspace);
  lanes_ = grid.stepper ? &grid.stepper->addBlock(*this, scheduler_) : this;
}

void Block::set(BlockValue x, abi::Dim3 value) {
  for (unsigned axis = 0; axis < 3; ++axis) values[size_t(x) + axis] = value[axis];
}

abi::Dim3 Block::index() const {
  const uint64_t *axes = &values[size_t(BlockValue::BlockIndexX)];
  return {uint32_t(axes[0]), uint32_t(axes[1]), uint32_t(axes[2])};
}

void Block::runRow(abi::Dim3 first, uint32_t count) {
  set(BlockValue::BlockIndexX, first);
  runner_->enter(this, count);
}

void Block::start(abi::Dim3 index) {
  set(BlockValue::BlockIndexX, index);
  scheduler_.start(*lanes_, *this, grid_->code, grid_->launch.block.volume());
  lanes_->blockStarted(index);
}

void Block::run(unsigned warp, uint32_t point, LaneMask lanes) {
  if (grid_->code.execution == abi::Execution::Warps)
    return scheduler_.returnToCallers(warp, runner_->enter(this, warp, point, lanes), point);
  for (const unsigned lane : Lanes{lanes}) runThread(warp * kWarpSize + lane, point == 0);
}

Progress Block::advance() {
  const Progress progress = scheduler_.advance();
  deliverEvents();
  return progress;
}

void Block::barrierCompleted(unsigned id) {
  if (!observer_) return;
  deliverEvents();
  observer_->barrierCompleted(rank_, id);
}

void Block::runThread(uint32_t rank, bool fromStart) {
  Thread &thread = threads_[rank];
  if (fromStart) {
    thread.block = this;
    thread.rank = rank;
    const auto body = [](void *argument) {
      auto &[fiber, block, rank] = *static_cast<Thread *>(argument);
      reinterpret_cast<abi::ThreadsEntry *>(block->grid_->code.entry)(block, rank);
      fiber.suspend();
    };
    thread.fiber.start(frames + (rank + 1) * localStride_, body, &thread);
  }
  thread.fiber.resume();
}

void Block::park(BlockContext *context, uint32_t warp, LaneMask lanes, abi::Wait wait,
                 uint32_t point, uint32_t scalarBytes) {
  Block &block = *static_cast<Block *>(context);
  block.scheduler_.park(warp, lanes, wait, point, scalarBytes);
  if (block.grid_->code.execution == abi::Execution::Threads)
    block.threads_[warp * kWarpSize + lowestLane(lanes)].fiber.suspend();
}

void Block::serve(BlockContext *context, uint32_t warp, LaneMask lanes, abi::Service service) {
  Block &block = *static_cast<Block *>(context);
  const Grid &grid = *block.grid_;
  if (uint32_t(service) >= abi::kFirstSiteService) {
    const uint32_t site = uint32_t(service) - abi::kFirstSiteService;
    return block.log_.append(
        grid.launch, grid.sites[site],
        {.site = site, .lanes = lanes, .warp = uint8_t(warp), .space = grid.sites[site].space});
  }
  if (isAsync(service)) return block.async_->serve(block, warp, lanes, service);
  if (service == abi::Service::Sample) return sampleTexture(grid.view, lanes, block.serviceWords);
  for (const unsigned lane : Lanes{lanes}) {
    std::array<uint64_t, abi::kServiceWords> words;
    for (unsigned i = 0; i < words.size(); ++i) words[i] = block.serviceWords[i][lane];
    const unsigned rank = warp * kWarpSize + lane;
    const ThreadView view{grid.view, block.local + rank * block.localStride_, block.localStride_};
    grid.services.serve(service, view, block.index(), coordinatesOf(rank, grid.launch.block),
                        words);
    for (unsigned i = 0; i < words.size(); ++i) block.serviceWords[i][lane] = words[i];
  }
}

} // namespace cuweft::cpu
