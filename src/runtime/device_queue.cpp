#include "runtime/device_queue.h"

#include "runtime/driver.h"

#include <algorithm>
#include <utility>

namespace cuweft::runtime {
namespace {

using abi::LaunchQueue;
using abi::QueuedLaunch;
using abi::QueueState;

template <class T> std::vector<T> read(const void *from, size_t count, CUstream stream) {
  std::vector<T> values(count);
  if (count == 0) return values;
  driver::cuMemcpyDtoHAsync(values.data(), from, count * sizeof(T), stream);
  driver::cuStreamSynchronize(stream);
  return values;
}

} // namespace

// In relocatable code, any kernel that calls another file has the marker, even with no queue.
bool usesLaunchQueue(Module &module, std::string_view kernel) {
  const auto has = [&](const std::string &variable) {
    size_t bytes = 0;
    return driver::cuLibraryGetGlobal.attempt(static_cast<CUdeviceptr *>(nullptr), &bytes,
                                              module.library(), variable.c_str()) == cudaSuccess;
  };
  return has(abi::kQueueUserPrefix + std::string(kernel)) && has(abi::kLaunchQueueName);
}

void DeviceQueue::Launch::start(CUstream stream) const {
  require(argumentsAt + callee->parameterBytes <= arguments->size());
  std::vector<void *> pointers;
  pointers.reserve(callee->parameterOffsets.size());
  for (const size_t offset : callee->parameterOffsets)
    pointers.push_back(arguments->data() + argumentsAt + offset);
  driver::cuLaunchKernel(twin<CUfunction>(callee->handle), grid.x, grid.y, grid.z, block.x, block.y,
                         block.z, sharedBytes, stream, pointers.data(), nullptr);
}

DeviceQueue::DeviceQueue(Module &module, CUstream stream, const QueueState &empty)
    : module_(module), stream_(stream), empty_(empty) {
  driver::cuLibraryGetGlobal(reinterpret_cast<void **>(&queue_), nullptr, module.library(),
                             abi::kLaunchQueueName);
  driver::cuMemcpyHtoDAsync(queue_, &empty_, sizeof empty_, stream_);
}

// The queue must be closed before the next family, perhaps in another stream, opens it.
DeviceQueue::~DeviceQueue() {
  driver::cuMemsetD8Async.attempt(queue_, 0, sizeof(QueueState), stream_);
  driver::cuStreamSynchronize.attempt(stream_);
}

std::vector<DeviceQueue::Launch> DeviceQueue::takeAll() {
  const QueueState state = read<QueueState>(queue_, 1, stream_)[0];
  if (state.launches == 0 && state.errors == 0 && state.argumentBytes == 0) return {};
  const std::vector<QueuedLaunch> launches = untaken(state, stream_);
  const size_t usedBytes = (taken_ + launches.size()) * sizeof(QueuedLaunch);
  driver::cuMemcpyHtoDAsync(queue_, &empty_, sizeof empty_, stream_);
  if (usedBytes)
    driver::cuMemsetD8Async(queue_ + offsetof(LaunchQueue, launches), 0, usedBytes, stream_);
  if (state.errors != 0)
    driver::cuMemsetD8Async(queue_ + offsetof(LaunchQueue, errors), 0, sizeof LaunchQueue::errors,
                            stream_);
  std::vector<Launch> taken = take(launches, state, stream_);
  taken_ = 0;
  driver::cuStreamSynchronize(stream_); // Other streams may look at the queue next.
  return taken;
}

std::optional<std::vector<DeviceQueue::Launch>> DeviceQueue::takeWritten(CUstream stream) {
  const QueueState state = read<QueueState>(queue_, 1, stream)[0];
  if (std::ranges::count(untaken(state, stream), 0u, &QueuedLaunch::parent)) return std::nullopt;
  // The first reading may have met the other fields before they were written.
  return take(untaken(state, stream), read<QueueState>(queue_, 1, stream)[0], stream);
}

std::vector<QueuedLaunch> DeviceQueue::untaken(const QueueState &state, CUstream stream) const {
  return read<QueuedLaunch>(queue_ + offsetof(LaunchQueue, launches) +
                                taken_ * sizeof(QueuedLaunch),
                            std::min(state.launches, LaunchQueue::kLaunches) - taken_, stream);
}

std::vector<DeviceQueue::Launch> DeviceQueue::take(const std::vector<QueuedLaunch> &launches,
                                                   const QueueState &state, CUstream stream) {
  if (launches.empty()) return {};
  const auto arguments = std::make_shared<std::vector<char>>(
      read<char>(queue_ + offsetof(LaunchQueue, arguments),
                 std::min<size_t>(state.argumentBytes, LaunchQueue::kArgumentBytes), stream));
  std::vector<Launch> taken;
  taken.reserve(launches.size());
  for (const QueuedLaunch &launch : launches)
    taken.push_back({launch, &kernelAt(launch.kernel, stream), arguments});
  taken_ += launches.size();
  return taken;
}

const DeviceQueue::Kernel &DeviceQueue::kernelAt(const abi::KernelName *address, CUstream stream) {
  if (const auto known = kernels_.find(address); known != kernels_.end()) return known->second;
  constexpr unsigned kLongestName = 1 << 20;
  const unsigned length = read<abi::KernelName>(address, 1, stream)[0].length;
  require(length < kLongestName, cudaErrorInvalidDeviceFunction);
  const std::string name(read<char>(address + 1, length, stream).data(), length);
  Kernel kernel = {.usesQueue = usesLaunchQueue(module_, name)};
  driver::cuLibraryGetKernel(&kernel.handle, module_.library(), name.c_str());
  size_t offset = 0, bytes = 0;
  while (driver::cuKernelGetParamInfo.attempt(kernel.handle, kernel.parameterOffsets.size(),
                                              &offset, &bytes) == cudaSuccess) {
    kernel.parameterOffsets.push_back(offset);
    kernel.parameterBytes = offset + bytes;
  }
  return kernels_[address] = std::move(kernel);
}

} // namespace cuweft::runtime
