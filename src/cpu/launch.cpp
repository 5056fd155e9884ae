#include "cpu/launch.h"

#include "cpu/base/device_clock.h"
#include "cpu/base/device_model.h"
#include "cpu/base/faults.h"
#include "cpu/code/kernel_code.h"
#include "cpu/executor/cluster.h"
#include "cpu/executor/large_stack.h"
#include "cpu/executor/runner.h"
#include "cpu/memory/usage.h"
#include "cpu/services/services.h"
#include "support/alignment.h"
#include "support/demangle.h"
#include "support/environment.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace cuweft::cpu {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// A grid that takes less than this is done before another core could help.
constexpr auto kWorthSharing = 10us;

// As many blocks as an H100 could hold at once: programs that finish there must finish here.
uint64_t residentBlockLimit(const Launch &launch) {
  return std::max<uint64_t>(kH100Multiprocessors, workerCount()) *
         Occupancy(launch.block.volume()).blocks();
}

// Hands out a grid's clusters, in order, to the threads that run it.
class GridRun final : SharedWork {
public:
  GridRun(const Grid &grid, VariantCode &compiled)
      : grid_(grid), compiled_(compiled), count_(clusterGridOf(grid.launch).volume()) {}

  abi::Fault run() {
    // The last launch predicts whether this one is too small to share. claim() corrects a mistake.
    if (count_ > 1 || grid_.timeLimit) started_ = Clock::now();
    if (count_ > 1 && compiled_.nanosecondsPerCluster * count_ >= double(kWorthSharing / 1ns))
      share();
    work();
    dismiss();
    if (count_ > 1)
      compiled_.nanosecondsPerCluster = double((Clock::now() - started_) / 1ns) * workers_ / count_;
    return fault_;
  }

private:
  struct Worker {
    GridRun &run;
    Seat seat;
    // Owned here, because a fault leaves the functions below without unwinding them.
    std::vector<Cluster::Handle> clusters;
  };

  struct Range {
    uint64_t first, end;
  };

  void share() {
    shared_ = true;
    if (grid_.mostWorkers > 1) invite(std::min<uint64_t>(count_, grid_.mostWorkers) - 1);
  }

  void work() override {
    if (!grid_.code.stackBytes) return workAbove(nullptr);
    try {
      runOnLargeStack(grid_.code.stackBytes, [&](std::byte *limit) { workAbove(limit); });
    } catch (const std::bad_alloc &) {
      end(lackOfMemory());
    }
  }

  void workAbove(std::byte *stackLimit) {
    std::optional<Clock::duration> timeLimit;
    if (grid_.timeLimit) timeLimit = std::chrono::duration_cast<Clock::duration>(*grid_.timeLimit);
    Runner runner(compiled_, timeLimit, started_);
    Worker worker{*this, {workers_++ % workerCount(), runner, stackLimit}, {}};
    const auto body = [](void *context) {
      Worker &worker = *static_cast<Worker *>(context);
      if (worker.run.grid_.code.execution == abi::Execution::Blocks)
        worker.run.runRows(worker);
      else
        worker.run.runClusters(worker);
    };
    abi::Fault fault = abi::Fault::None;
    try {
      fault = runCatchingFaults(body, &worker, grid_.stepper);
    } catch (const std::bad_alloc &) {
      fault = lackOfMemory();
    }
    for (const Cluster::Handle &cluster : worker.clusters) cluster->deliverEvents();
    if (end(fault) && fault == abi::Fault::Timeout)
      reportTimeout(worker.clusters.front()->firstBlock().index());
  }

  // Returns whether this is the fault that ends the grid.
  bool end(abi::Fault fault) {
    abi::Fault none = abi::Fault::None;
    return fault != none && fault_.compare_exchange_strong(none, fault);
  }

  abi::Fault lackOfMemory() const {
    printMessage("no memory is left for the threads of " + kernelName(grid_.launch.kernel->name));
    return abi::Fault::Trap;
  }

  void reportTimeout(abi::Dim3 block) const {
    printMessage(fmt::format("{} was stopped after {} s (CUWEFT_TIMEOUT), in block ({},{},{})",
                             kernelName(grid_.launch.kernel->name), grid_.timeLimit->count(),
                             block.x, block.y, block.z));
  }

  // Long runs of blocks suit the caches; short ones at the end keep the workers level.
  Range claim(uint64_t most) {
    uint64_t first = next_.load(std::memory_order_relaxed);
    if (first >= count_ || fault_ != abi::Fault::None) return {};
    if (!shared_ && first > 0 && Clock::now() - started_ > kWorthSharing) share();
    const uint64_t size = std::clamp<uint64_t>((count_ - first) / (2 * workerCount()), 1, most);
    first = next_.fetch_add(size, std::memory_order_relaxed);
    return first < count_ ? Range{first, std::min(first + size, count_)} : Range{};
  }

  void runRows(Worker &worker) {
    // Optimised code takes over between runs.
    constexpr uint64_t kLongestRun = 1024, kLongestInterpretedRun = 4;
    const uint64_t width = grid_.launch.grid.x;
    Cluster &cluster = *worker.clusters.emplace_back(Cluster::acquire(grid_, worker.seat));
    for (Range range = claim(kLongestRun); range.end; range = claim(kLongestRun))
      while (range.first < range.end) {
        const uint32_t count =
            std::min({range.end - range.first, width - range.first % width,
                      worker.seat.runner.interprets() ? kLongestInterpretedRun : kLongestRun});
        cluster.runRow(range.first, count);
        range.first += count;
      }
  }

  // Runs one cluster at a time for as long as each ends by itself. While all poll memory, they may
  // be waiting for blocks that have not started, so more and more are made resident.
  void runClusters(Worker &worker) {
    constexpr auto kPatience = 100us, kLongWait = 50000us;
    const size_t limit = residentBlockLimit(grid_.launch);
    auto &clusters = worker.clusters;
    const size_t fewest = grid_.fewestResidentClusters;
    size_t resident = 0, wanted = fewest;
    std::optional<Clock::time_point> stuckSince;
    while (fault_ == abi::Fault::None) {
      for (; resident < wanted; ++resident) {
        if (resident && grid_.observer && !grid_.observer->hasRoom()) break;
        const Range range = claim(1);
        if (!range.end) break;
        if (resident == clusters.size()) clusters.push_back(Cluster::acquire(grid_, worker.seat));
        clusters[resident]->start(range.first);
      }
      if (resident == 0) return;

      size_t polling = 0;
      for (size_t i = 0; i < resident; ++i)
        if (!clusters[i]->advance()) std::swap(clusters[polling++], clusters[i]);
      wanted = std::max(polling, fewest);
      if (std::exchange(resident, polling) != polling) {
        stuckSince.reset();
      } else if (!stuckSince) {
        stuckSince = Clock::now();
      } else if (const auto stuck = Clock::now() - *stuckSince; stuck > kPatience) {
        if (resident < limit && next_ < count_) {
          wanted = std::min(limit, resident + (resident + 1) / 2);
          stuckSince.reset();
        } else if (stuck > kLongWait) {
          std::this_thread::yield();
        }
      }
    }
  }

  const Grid &grid_;
  VariantCode &compiled_;
  const uint64_t count_;
  Clock::time_point started_;
  bool shared_ = false;
  std::atomic<unsigned> workers_ = 0;
  std::atomic<uint64_t> next_ = 0;
  std::atomic<abi::Fault> fault_ = abi::Fault::None;
};

} // namespace

abi::Fault run(const Launch &launch, GridObserver *observer) {
  static std::atomic<uint64_t> gridCount = 0;
  const RunningKernel running(launch.device);
  const View view = viewOf(launch.device);
  Stepper *stepper = observer ? observer->stepper() : nullptr;
  VariantCode *compiled = codeFor(launch, view, observer ? observer->wantedEvents() : 0, stepper);
  if (!compiled) return abi::Fault::NotCompiled;
  const DeviceWork work;
  installFaultHandlers();
  GridServices services(launch);
  Grid grid{launch, compiled->info(), view, services, ++gridCount, observer, compiled->sites()};
  grid.timeLimit = kernelTimeLimit();
  grid.mostWorkers = workerCount();
  grid.stepper = stepper;
  if (stepper) stepper->adopt(grid);
  if (observer) observer->start(grid.sites);
  const abi::Fault fault = GridRun(grid, *compiled).run();
  if (observer) observer->finish(fault);
  return fault;
}

} // namespace cuweft::cpu
