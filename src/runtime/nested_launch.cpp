#include "runtime/nested_launch.h"

#include "runtime/contexts.h"
#include "runtime/device_queue.h"
#include "runtime/driver.h"
#include "support/immortal.h"
#include "support/settings.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>
#include <utility>

namespace cuweft::runtime {
namespace {

using abi::QueueState;
using namespace std::chrono_literals;

// Its work waits for that of no other stream.
class SideStream {
public:
  SideStream() { driver::cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING); }
  SideStream(const SideStream &) = delete;
  ~SideStream() { driver::cuStreamDestroy.attempt(stream_); }

  operator CUstream() const { return stream_; }

private:
  CUstream stream_ = nullptr;
};

// A module has one queue, so families of grids take turns.
struct Families {
  std::mutex turn;
  std::map<int, QueueState> emptyStates; // By device.
};

QueueState emptyState(Families &families) {
  const int device = currentDevice();
  const auto [place, isNew] = families.emptyStates.try_emplace(device);
  QueueState &state = place->second;
  state.isOpen = true;
  state.device = device;
  for (int attribute = 1; isNew && attribute < cudaDevAttrMax; ++attribute)
    driver::cuDeviceGetAttribute.attempt(&state.attributes[attribute], attribute, device);
  for (unsigned limit = 0; limit < std::size(state.limits); ++limit) {
    size_t value = 0;
    driver::cuCtxGetLimit.attempt(&value, limit);
    state.limits[limit] = value;
  }
  return state;
}

// A grid and all that descends from it. Grids run one at a time, depth first: a grid, its children
// in the order of their launches, and then its tail launches. Any use of streams and events allows
// that order. But a grid that takes long may be polling for a child, so its children start early.
class Family {
public:
  Family(Module &module, CUstream stream, const QueueState &empty)
      : queue_(module, stream, empty), stream_(stream), context_(currentContext()),
        watchdog_([this] { watch(); }) {}

  ~Family() {
    if (!turn_) turn_.lock();
    isOver_ = true;
    turn_.unlock();
    ended_.notify_one();
    watchdog_.join();
  }

  void run(const std::function<void()> &launchFirst) {
    std::vector<Pending> pending; // The next is last.
    const auto await = [&](const auto &launch) {
      Grid &grid = running_.emplace_back();
      ++gridCount_;
      turn_.unlock();
      launch();
      driver::cuStreamSynchronize(stream_);
      turn_.lock();
      if (failure_) fail(failure_);
      collect(queue_.takeAll());
      pending.insert(pending.end(), grid.tails.rbegin(), grid.tails.rend());
      pending.insert(pending.end(), grid.children.rbegin(), grid.children.rend());
      running_.clear();
    };
    await(launchFirst);
    while (!pending.empty()) {
      const Pending next = std::move(pending.back());
      pending.pop_back();
      if (next.callee->usesQueue)
        await([&] { next.start(stream_); });
      else
        next.start(stream_);
    }
  }

private:
  using Pending = DeviceQueue::Launch;
  static constexpr auto kPatience = 100ms;

  struct Grid {
    unsigned id = 0; // Known from its first launch on.
    std::deque<Pending> children, tails;
  };

  // A launch is from the innermost running grid, unless it names one of the others.
  void collect(std::vector<Pending> launches) {
    for (Pending &launch : launches) {
      const auto known = std::ranges::find(running_, launch.parent, &Grid::id);
      Grid &parent = known == running_.end() ? running_.back() : *known;
      parent.id = launch.parent;
      (launch.isTail ? parent.tails : parent.children).push_back(std::move(launch));
    }
  }

  void watch() {
    std::unique_lock lock(mutex_);
    try {
      unsigned long rounds = 0;
      for (uint64_t seen = 0; !ended_.wait_for(lock, kPatience, [&] { return isOver_; });) {
        rounds = std::exchange(seen, gridCount_) == gridCount_ ? rounds + 1 : 0;
        if (running_.empty() || rounds == 0) continue;
        // A tool would take an early child for a rival of its parent, and the queue for a race.
        if (!setting::kTool.value()) {
          driver::cuCtxSetCurrent(context_);
          const SideStream side;
          if (auto launches = queue_.takeWritten(side)) collect(std::move(*launches));
          runEarly(running_.front().children);
        } else if (rounds == 5s / kPatience) {
          printHint(
              "under cuweft check and cuweft prof, a kernel's launches start only when it has "
              "ended; one that polls for its child will never end");
        }
      }
    } catch (const Failure &failure) {
      failure_ = failure.error;
    }
  }

  void runEarly(std::deque<Pending> &launches) {
    for (; !launches.empty(); launches.pop_front()) {
      const SideStream side, reading;
      Grid &grid = running_.emplace_back();
      const auto started = std::chrono::steady_clock::now();
      launches.front().start(side);
      for (bool hasEnded = false; !hasEnded;) {
        std::this_thread::sleep_for(100us);
        const cudaError_t state = driver::cuStreamQuery.attempt(CUstream(side));
        if (state != cudaErrorNotReady) check(state);
        auto written = queue_.takeWritten(reading);
        hasEnded = state == cudaSuccess && written;
        if (written) collect(std::move(*written));
        if (hasEnded || std::chrono::steady_clock::now() - started > kPatience)
          runEarly(grid.children);
      }
      runEarly(grid.tails);
      running_.pop_back();
    }
  }

  DeviceQueue queue_;
  const CUstream stream_;
  const CUcontext context_;
  std::mutex mutex_;
  // The launching thread lets go only while it waits for a grid.
  std::unique_lock<std::mutex> turn_{mutex_};
  std::condition_variable ended_;
  std::deque<Grid> running_; // Each is the parent of the next.
  uint64_t gridCount_ = 0;
  bool isOver_ = false;
  cudaError_t failure_ = cudaSuccess;
  std::thread watchdog_;
};

} // namespace

void launchWithDescendants(Module &module, const CUlaunchConfig &config, CUfunction kernel,
                           void **arguments) {
  CUstreamCaptureStatus capture{};
  driver::cuStreamIsCapturing(config.hStream, &capture);
  if (capture != CU_STREAM_CAPTURE_STATUS_NONE) refuse("dynamic parallelism inside a graph");

  Families &families = immortal<Families>();
  const std::lock_guard lock(families.turn);
  Family family(module, config.hStream, emptyState(families));
  bool hasStarted = false;
  try {
    family.run([&] {
      driver::cuLaunchKernelEx(&config, kernel, arguments, nullptr);
      hasStarted = true;
    });
  } catch (const Failure &failure) {
    if (!hasStarted) throw;
    const bool isSticky = driver::cuStreamSynchronize.attempt(config.hStream) != cudaSuccess;
    if (isSticky) return;
    printMessage("a launch from a kernel failed: " + std::string(textOf(failure.error)));
    throw;
  }
}

} // namespace cuweft::runtime
