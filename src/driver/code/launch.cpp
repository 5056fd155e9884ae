#include "driver/code/launch.h"

#include "cpu/base/debug_session.h"
#include "cpu/debug/debugger.h"
#include "cpu/memory/heap.h"
#include "driver/code/occupancy.h"
#include "driver/core/active_tool.h"
#include "driver/core/exit_hints.h"
#include "support/alignment.h"
#include "support/demangle.h"

#include <algorithm>
#include <cstring>

namespace cuweft::driver {
namespace {

CUresult resultOf(abi::Fault fault) {
  switch (fault) {
  case abi::Fault::None: return CUDA_SUCCESS;
  case abi::Fault::IllegalAddress: return CUDA_ERROR_ILLEGAL_ADDRESS;
  case abi::Fault::MisalignedAddress: return CUDA_ERROR_MISALIGNED_ADDRESS;
  case abi::Fault::IllegalInstruction: return CUDA_ERROR_ILLEGAL_INSTRUCTION;
  case abi::Fault::InvalidAddressSpace: return CUDA_ERROR_INVALID_ADDRESS_SPACE;
  case abi::Fault::InvalidProgramCounter: return CUDA_ERROR_INVALID_PC;
  // A GPU's stack is ordinary memory, which ends.
  case abi::Fault::StackOverflow: return CUDA_ERROR_ILLEGAL_ADDRESS;
  case abi::Fault::Assert: return CUDA_ERROR_ASSERT;
  case abi::Fault::Deadlock:
  case abi::Fault::Timeout: return CUDA_ERROR_LAUNCH_TIMEOUT;
  case abi::Fault::NotCompiled: return CUDA_ERROR_INVALID_PTX;
  case abi::Fault::Trap: break;
  }
  return CUDA_ERROR_LAUNCH_FAILED;
}

// Whether the device has printed its cause.
bool isExplained(abi::Fault fault) {
  using enum abi::Fault;
  return fault == Assert || fault == Deadlock || fault == Timeout || fault == NotCompiled;
}

// The three attributes from `limitOfX` on bound the three sizes.
bool isWithin(abi::Dim3 sizes, CUdevice_attribute limitOfX) {
  for (unsigned axis = 0; axis < 3; ++axis)
    if (sizes[axis] == 0 ||
        sizes[axis] > unsigned(attributeOf(CUdevice_attribute(limitOfX + axis))))
      return false;
  return true;
}

// The arguments of a launch that gives them packed.
std::span<const std::byte> bufferIn(void **extra) {
  const std::byte *buffer = nullptr;
  const size_t *bytes = nullptr;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<const std::byte *>(extra[1]);
    else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
      bytes = static_cast<const size_t *>(extra[1]);
    else
      fail(CUDA_ERROR_INVALID_VALUE);
  }
  return {buffer, buffer ? required(bytes) : 0};
}

} // namespace

std::optional<abi::Dim3> clusterOf(const Function &function, const LaunchAttributes &attributes) {
  std::optional<abi::Dim3> cluster = function.attributes.requiredCluster();
  const auto [x, y, z] = attributes.get(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim;
  if (x || y || z) {
    require(!cluster || *cluster == abi::Dim3{x, y, z}, CUDA_ERROR_INVALID_CLUSTER_SIZE);
    cluster = {x, y, z};
  }
  if (!cluster) return std::nullopt;
  // The product of three large sizes could wrap around.
  const uint64_t blocks = std::max(
      {uint64_t{cluster->x}, uint64_t{cluster->y}, uint64_t{cluster->z}, cluster->volume()});
  require(cluster->volume() > 0 && blocks <= uint64_t(largestCluster(function)),
          CUDA_ERROR_INVALID_CLUSTER_SIZE);
  return cluster;
}

KernelLaunch::KernelLaunch(Function &function, const CUDA_KERNEL_NODE_PARAMS &parameters,
                           LaunchAttributes attributes)
    : function_(function.share()), services_(function.context().state().services),
      attributes_(std::move(attributes)) {
  launch_.kernel = &function.kernel();
  launch_.device = function.context().device();
  launch_.grid = {parameters.gridDimX, parameters.gridDimY, parameters.gridDimZ};
  launch_.block = {parameters.blockDimX, parameters.blockDimY, parameters.blockDimZ};
  launch_.cluster = clusterOf(function, attributes_);
  launch_.dynamicSharedBytes = parameters.sharedMemBytes;
  launch_.stackBytes = function.context().state().limits.at(CU_LIMIT_STACK_SIZE);
  launch_.services = services_.get();
  checkShape();
  packArguments(parameters.kernelParams, parameters.extra);
  function.checkRegistersFor(launch_.block.volume());
}

void KernelLaunch::checkShape() const {
  const cpu::Kernel &kernel = *launch_.kernel;
  const uint64_t threads = launch_.block.volume();
  const auto demand = [](bool holds, const char *rule) {
    if (!holds && activeTool) activeTool->explain(rule);
    require(holds);
  };
  demand(launch_.grid.volume() && threads, "no size of a grid or a block may be 0");
  demand(isWithin(launch_.grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
         "a grid is at most 2147483647 blocks wide, and 65535 high and deep");
  demand(isWithin(launch_.block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X) &&
             threads <= abi::kMaxBlockThreads,
         "a block has at most 1024 threads, and is at most 64 deep");
  demand(threads <= kernel.maxThreads &&
             kernel.requiredBlock.value_or(launch_.block) == launch_.block,
         "the kernel's launch bounds or its registers do not allow a block of this size");
  demand(launch_.dynamicSharedBytes <=
             unsigned(function_->attributes.get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)),
         "a block gets more than 48 KiB of shared memory, and up to 227, only after "
         "cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize");
  for (unsigned axis = 0; launch_.cluster && axis < 3; ++axis)
    require(launch_.grid[axis] % (*launch_.cluster)[axis] == 0, CUDA_ERROR_INVALID_CLUSTER_SIZE);
  if (isCooperative())
    require(launch_.grid.volume() <=
                uint64_t(residentBlocks(*function_, threads, launch_.dynamicSharedBytes)) *
                    attributeOf(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

void KernelLaunch::packArguments(void **arguments, void **extra) {
  const cpu::Kernel &kernel = *launch_.kernel;
  arguments_.resize(kernel.parameterBytes);
  launch_.parameters = arguments_;
  require(!arguments || !extra);
  if (kernel.parameters.empty()) return;
  if (extra) {
    const std::span<const std::byte> buffer = bufferIn(extra);
    require(!buffer.empty());
    require(buffer.size() <= roundUp(arguments_.size(), alignof(void *)),
            CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    std::memcpy(arguments_.data(), buffer.data(), std::min(buffer.size(), arguments_.size()));
    return;
  }
  require(arguments);
  for (const auto [offset, bytes] : kernel.parameters) {
    require(*arguments);
    std::memcpy(arguments_.data() + offset, *arguments++, bytes);
  }
}

CUDA_KERNEL_NODE_PARAMS KernelLaunch::parameters() const {
  if (argumentPointers_.empty())
    for (const cpu::Kernel::Parameter &parameter : launch_.kernel->parameters)
      argumentPointers_.push_back(const_cast<std::byte *>(arguments_.data()) + parameter.offset);
  const abi::Dim3 grid = launch_.grid, block = launch_.block;
  return {function_->handle(),
          grid.x,
          grid.y,
          grid.z,
          block.x,
          block.y,
          block.z,
          launch_.dynamicSharedBytes,
          argumentPointers_.data(),
          nullptr,
          nullptr,
          function_->context().handle()};
}

void KernelLaunch::run(const Queue &) const {
  cpu::Launch launch = launch_;
  auto observer = observerOfRunningTask() ? observerOfRunningTask()->observeGrid() : nullptr;
  if (!observer) observer = cpu::debuggerFor(launch);
  // The grid-wide barrier in PTX from NVIDIA's compiler counts blocks there.
  std::optional<cpu::Memory> workspace;
  if (isCooperative()) {
    workspace.emplace(cpu::MemoryKind::Managed, 0, sizeof(uint64_t)).clear();
    launch.gridWorkspace = workspace->pointer();
  }
  const abi::Fault fault = cpu::run(launch, observer.get());
  if (fault == abi::Fault::None) return;
  const cpu::Kernel &kernel = *launch.kernel;
  if (fault == abi::Fault::Trap && kernel.asksIfCooperative && !isCooperative())
    printHint(kernelName(kernel.name) +
              " trapped after an ordinary launch; grid.sync() needs cudaLaunchCooperativeKernel");
  else if (!isExplained(fault))
    noteFault(kernel.name, resultOf(fault));
  fail(resultOf(fault));
}

} // namespace cuweft::driver
