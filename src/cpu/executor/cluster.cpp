#include "cpu/executor/cluster.h"

#include "cpu/base/faults.h"
#include "cpu/base/worker_pool.h"
#include "support/demangle.h"
#include "support/environment.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace cuweft::cpu {
namespace {

struct SpareClusters {
  std::mutex mutex;
  std::vector<Cluster *> clusters;
};

// Never destroyed: a program may exit with work in flight.
SpareClusters &spares() {
  static auto *spares = new SpareClusters;
  return *spares;
}

} // namespace

Cluster::Handle Cluster::acquire(const Grid &grid, const Seat &seat) {
  Handle cluster;
  if (const std::scoped_lock lock(spares().mutex); !spares().clusters.empty()) {
    cluster.reset(spares().clusters.back());
    spares().clusters.pop_back();
  }
  if (!cluster) cluster.reset(new Cluster);

  const Launch &launch = grid.launch;
  cluster->grid_ = &grid;
  if (grid.observer) cluster->observer_ = grid.observer->observeCluster();
  cluster->size_ = launch.cluster.value_or(abi::Dim3{}).volume();
  std::byte *shared =
      (launch.kernel->seesSharedWindow ? cluster->alignedShared_ : cluster->shared_)
          .prepare(cluster->size_, launch.kernel->dynamicSharedOffset + launch.dynamicSharedBytes);
  cluster->async_.bind(launch, grid.view, shared);
  for (unsigned rank = 0; rank < cluster->size_; ++rank) {
    std::unique_ptr<Block> &block = cluster->blocks_[rank];
    if (!block) block = std::make_unique<Block>();
    block->bind(grid, rank, shared, seat, cluster->observer_.get(), cluster->async_);
  }
  return cluster;
}

void Cluster::Recycle::operator()(Cluster *cluster) const {
  constexpr size_t kSparesForEachWorker = 32;
  cluster->observer_.reset();
  if (const std::scoped_lock lock(spares().mutex);
      spares().clusters.size() < kSparesForEachWorker * workerCount())
    return spares().clusters.push_back(cluster);
  delete cluster;
}

abi::Dim3 clusterGridOf(const Launch &launch) {
  if (!launch.cluster) return launch.grid;
  const abi::Dim3 size = *launch.cluster;
  return {launch.grid.x / size.x, launch.grid.y / size.y, launch.grid.z / size.z};
}

void Cluster::runRow(uint64_t firstIndex, uint32_t count) {
  abi::Dim3 index = coordinatesOf(firstIndex, grid_->launch.grid);
  if (!observer_) return firstBlock().runRow(index, count);
  for (uint32_t done = 0; done < count; ++done, ++index.x) {
    observer_->start(firstIndex + done);
    firstBlock().runRow(index, 1);
    deliverEvents();
    observer_->finish(done + 1 < count);
  }
}

void Cluster::deliverEvents() {
  for (const auto &block : std::span(blocks_).first(size_)) block->deliverEvents();
}

void Cluster::start(uint64_t linearIndex) {
  if (observer_) observer_->start(linearIndex);
  const abi::Dim3 size = grid_->launch.cluster.value_or(abi::Dim3{});
  const abi::Dim3 index = coordinatesOf(linearIndex, clusterGridOf(grid_->launch));
  for (unsigned rank = 0; rank < size_; ++rank) {
    const abi::Dim3 inner = coordinatesOf(rank, size);
    blocks_[rank]->start(
        {index.x * size.x + inner.x, index.y * size.y + inner.y, index.z * size.z + inner.z});
  }
}

bool Cluster::advance() {
  const auto blocks = std::span(blocks_).first(size_);
  for (;;) {
    bool polling = false, finished = true;
    for (const auto &block : blocks) {
      const Progress progress = block->advance();
      polling |= progress == Progress::Polling;
      finished &= progress == Progress::Finished;
    }
    if (finished && observer_) observer_->finish(false);
    if (finished) return true;

    bool released = false;
    if (std::ranges::all_of(blocks,
                            [](auto &block) { return block->scheduler().reachedClusterBarrier(); }))
      for (const auto &block : blocks) released |= block->scheduler().releaseClusterBarrier();
    if (released && observer_) observer_->clusterBarrierCompleted();
    if (polling && async_.keepsBusy()) continue;
    if (polling && observer_ && observer_->pollsInVain()) raiseFault(abi::Fault::Deadlock);
    if (polling) return false;
    if (!released && !unblock()) raiseFault(abi::Fault::Deadlock);
  }
}

// No thread can go on by the rules. A GPU often survives a wrong member mask, so we do too.
bool Cluster::unblock() {
  if (observer_) observer_->blocked();
  const std::string kernel = kernelName(grid_->launch.kernel->name);
  for (const auto &block : std::span(blocks_).first(size_)) {
    if (!block->scheduler().abandonAbsentMembers()) continue;
    static std::atomic_flag hinted;
    if (!hinted.test_and_set())
      printHint(fmt::format("in {}, a warp operation's mask names lanes that never take part; "
                            "on a GPU that may hang",
                            kernel));
    return true;
  }
  const abi::Dim3 index = firstBlock().index();
  printMessage(fmt::format("deadlock in {}, block ({},{},{}): every thread waits at a barrier "
                           "that the others cannot reach",
                           kernel, index.x, index.y, index.z));
  return false;
}

} // namespace cuweft::cpu
