#include "runtime/nested_launch.h"

#include "abi/nested_launch.h"
#include "runtime/contexts.h"
#include "runtime/driver.h"
#include "support/environment.h"
#include "support/immortal.h"

#include <algorithm>
#include <map>
#include <memory>

namespace cuweft::runtime {
namespace {

using abi::LaunchQueue;
using abi::QueuedLaunch;
using abi::QueueState;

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

// Grids run one at a time, depth first: a grid, its children in the order of their launches, and
// then its tail launches. That is an order which any use of streams and events allows.
class Family {
public:
  Family(Module &module, CUstream stream, const QueueState &empty)
      : module_(module), stream_(stream), empty_(empty) {
    driver::cuLibraryGetGlobal(reinterpret_cast<void **>(&queue_), nullptr, module.library(),
                               abi::kLaunchQueueName);
    driver::cuMemcpyHtoDAsync(queue_, &empty_, sizeof empty_, stream_);
  }

  // The queue must be closed before the next family, perhaps in another stream, opens it.
  ~Family() {
    driver::cuMemsetD8Async.attempt(queue_, 0, sizeof(QueueState), stream_);
    driver::cuStreamSynchronize.attempt(stream_);
  }

  void runDescendants() {
    collect();
    while (!pending_.empty()) {
      const Pending next = std::move(pending_.back());
      pending_.pop_back();
      const Child &child = childAt(next.launch.kernel);
      start(child, next);
      if (child.usesQueue) collect();
    }
  }

private:
  struct Child {
    std::string name;
    CUkernel kernel = nullptr;
    bool usesQueue = false;
    std::vector<size_t> parameterOffsets;
    size_t parameterBytes = 0;
  };

  struct Pending {
    QueuedLaunch launch;
    std::shared_ptr<std::vector<char>> arguments; // Of all the launches of its parent.
  };

  template <class T> std::vector<T> read(const void *from, size_t count) const {
    std::vector<T> values(count);
    if (count == 0) return values;
    driver::cuMemcpyDtoHAsync(values.data(), from, count * sizeof(T), stream_);
    driver::cuStreamSynchronize(stream_);
    return values;
  }

  // Waits for the last grid, takes over what it queued, and empties the queue.
  void collect() {
    const QueueState state = read<QueueState>(queue_, 1)[0];
    if (state.launches == 0 && state.errors == 0 && state.argumentBytes == 0) return;
    const auto launches = read<QueuedLaunch>(queue_ + offsetof(LaunchQueue, launches),
                                             std::min(state.launches, LaunchQueue::kLaunches));
    const auto arguments = std::make_shared<std::vector<char>>(
        read<char>(queue_ + offsetof(LaunchQueue, arguments),
                   std::min<size_t>(state.argumentBytes, LaunchQueue::kArgumentBytes)));
    for (const bool isTail : {true, false})
      for (auto launch = launches.rbegin(); launch != launches.rend(); ++launch)
        if (launch->isTail == isTail) pending_.push_back({*launch, arguments});

    driver::cuMemcpyHtoDAsync(queue_, &empty_, sizeof empty_, stream_);
    if (state.errors != 0)
      driver::cuMemsetD8Async(queue_ + offsetof(LaunchQueue, errors), 0, sizeof LaunchQueue::errors,
                              stream_);
  }

  const Child &childAt(const abi::KernelName *address) {
    if (const auto known = children_.find(address); known != children_.end()) return known->second;
    constexpr unsigned kLongestName = 1 << 20;
    const unsigned length = read<abi::KernelName>(address, 1)[0].length;
    require(length < kLongestName, cudaErrorInvalidDeviceFunction);
    const std::vector<char> name = read<char>(address + 1, length);
    Child child{{name.begin(), name.end()}};
    driver::cuLibraryGetKernel(&child.kernel, module_.library(), child.name.c_str());
    child.usesQueue = usesLaunchQueue(module_, child.name);
    size_t offset = 0, bytes = 0;
    while (driver::cuKernelGetParamInfo.attempt(child.kernel, child.parameterOffsets.size(),
                                                &offset, &bytes) == cudaSuccess) {
      child.parameterOffsets.push_back(offset);
      child.parameterBytes = offset + bytes;
    }
    return children_[address] = std::move(child);
  }

  void start(const Child &child, const Pending &pending) const {
    const QueuedLaunch &launch = pending.launch;
    require(launch.argumentsAt + child.parameterBytes <= pending.arguments->size());
    std::vector<void *> arguments;
    arguments.reserve(child.parameterOffsets.size());
    for (const size_t offset : child.parameterOffsets)
      arguments.push_back(pending.arguments->data() + launch.argumentsAt + offset);
    driver::cuLaunchKernel(twin<CUfunction>(child.kernel), launch.grid.x, launch.grid.y,
                           launch.grid.z, launch.block.x, launch.block.y, launch.block.z,
                           launch.sharedBytes, stream_, arguments.data(), nullptr);
  }

  Module &module_;
  const CUstream stream_;
  const QueueState empty_;
  char *queue_ = nullptr;
  std::vector<Pending> pending_; // The next is last.
  std::map<const abi::KernelName *, Child> children_;
};

} // namespace

bool usesLaunchQueue(const Module &module, std::string_view kernel) {
  return module.mentions(abi::kLaunchQueueName) &&
         module.mentions(abi::kQueueUserPrefix + std::string(kernel) + ' ');
}

void launchWithDescendants(Module &module, const CUlaunchConfig &config, CUkernel kernel,
                           void **arguments) {
  CUstreamCaptureStatus capture{};
  driver::cuStreamIsCapturing(config.hStream, &capture);
  if (capture != CU_STREAM_CAPTURE_STATUS_NONE) refuse("dynamic parallelism inside a graph");

  Families &families = immortal<Families>();
  const std::lock_guard lock(families.turn);
  Family family(module, config.hStream, emptyState(families));
  driver::cuLaunchKernelEx(&config, twin<CUfunction>(kernel), arguments, nullptr);
  try {
    family.runDescendants();
  } catch (const Failure &failure) {
    const bool isSticky = driver::cuStreamSynchronize.attempt(config.hStream) != cudaSuccess;
    if (isSticky) return;
    printMessage("a launch from a kernel failed: " +
                 std::string(cudaGetErrorString(failure.error)));
    throw;
  }
}

} // namespace cuweft::runtime
