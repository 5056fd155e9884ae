#include "driver/code/function.h"

#include "driver/code/library.h"
#include "support/demangle.h"
#include "support/environment.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace cuweft::driver {

namespace {

// Of the threads that a kernel allows, as many as a GPU could have registers for.
unsigned threadsWithRegisters(const cpu::Kernel &kernel) {
  if (!kernel.leastRegisters || theDriver().programLimitsRegisters) return kernel.maxThreads;
  const unsigned fitting =
      attributeOf(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK) / kernel.leastRegisters;
  return std::min(kernel.maxThreads, fitting - fitting % abi::kWarpSize);
}

} // namespace

FunctionAttributes::FunctionAttributes(const cpu::Kernel &kernel)
    : clusterIsCompiledIn_(kernel.requiredCluster.has_value()) {
  const int sharedBytes = int(kernel.staticSharedBytes);
  const unsigned maxThreads = threadsWithRegisters(kernel);
  // The count of registers is an estimate, so it must not rule out a block size.
  const int mostRegisters = std::min(attributeOf(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK) /
                                         int(std::bit_ceil(std::max(maxThreads, 1u))),
                                     255);
  values_[CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = int(maxThreads);
  values_[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = sharedBytes;
  values_[CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = int(kernel.program->constantBytes());
  values_[CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = int(kernel.localBytes);
  values_[CU_FUNC_ATTRIBUTE_NUM_REGS] = std::clamp(int(kernel.registers), 1, mostRegisters);
  values_[CU_FUNC_ATTRIBUTE_PTX_VERSION] = int(kernel.program->target());
  values_[CU_FUNC_ATTRIBUTE_BINARY_VERSION] = CU_TARGET_COMPUTE_90;
  values_[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] =
      std::max(attributeOf(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) - sharedBytes, 0);
  values_[CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = CU_SHAREDMEM_CARVEOUT_DEFAULT;
  values_[CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET] = clusterIsCompiledIn_;
  for (unsigned axis = 0; clusterIsCompiledIn_ && axis < 3; ++axis)
    values_[CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + axis] = int((*kernel.requiredCluster)[axis]);
}

int FunctionAttributes::get(CUfunction_attribute attribute) const {
  require(unsigned(attribute) < values_.size());
  return values_[attribute];
}

void FunctionAttributes::set(CUfunction_attribute attribute, int value) {
  const auto requireRange = [&](int least, int most) { require(value >= least && value <= most); };
  switch (attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    requireRange(0, int(abi::kMaxSharedBytes) - values_[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES]);
    break;
  case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    requireRange(CU_SHAREDMEM_CARVEOUT_DEFAULT, CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
    break;
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
  case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
    require(!clusterIsCompiledIn_, CUDA_ERROR_NOT_PERMITTED);
    require(value >= 0);
    break;
  case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED: value = value != 0; break;
  case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
    requireRange(CU_CLUSTER_SCHEDULING_POLICY_DEFAULT, CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING);
    break;
  default: fail(CUDA_ERROR_INVALID_VALUE);
  }
  values_[attribute] = value;
}

std::optional<abi::Dim3> FunctionAttributes::requiredCluster() const {
  const int *sizes = &values_[CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH];
  if (!sizes[0] && !sizes[1] && !sizes[2]) return std::nullopt;
  return abi::Dim3{uint32_t(sizes[0]), uint32_t(sizes[1]), uint32_t(sizes[2])};
}

Function &Function::resolve(CUfunction handle, Context *context) {
  if (LibraryKernel *kernel = LibraryKernel::find(reinterpret_cast<CUkernel>(handle)))
    return kernel->functionIn(context ? *context : Context::current());
  Function &function = from(handle);
  function.context().requireUsable();
  return function;
}

void Function::checkRegistersFor(uint64_t blockThreads) {
  const int fitting = attributes.get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (blockThreads <= uint64_t(fitting) || std::exchange(hasHinted_, true)) return;
  printHint(fmt::format("a GPU would refuse to launch {0} with {1} threads a block "
                        "(cudaErrorLaunchOutOfResources): each "
                        "needs over {2} registers, and a block has 65536; use fewer threads, or "
                        "__launch_bounds__({1})",
                        kernelName(kernel_.name), blockThreads, kernel_.leastRegisters));
}

void describeParameter(std::span<const cpu::Kernel::Parameter> parameters, size_t index,
                       size_t *offset, size_t *bytes) {
  require(index < parameters.size());
  required(offset) = parameters[index].offset;
  setOptional(bytes, parameters[index].bytes);
}

} // namespace cuweft::driver
