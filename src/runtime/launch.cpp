// Launches of kernels, with chevrons and without.
#include "runtime/launch.h"

#include "abi/device.h"
#include "runtime/api.h"
#include "runtime/contexts.h"
#include "runtime/nested_launch.h"
#include "runtime/registry.h"
#include "runtime/texture_references.h"
#include "support/demangle.h"

#include <algorithm>
#include <utility>

namespace cuweft::runtime {
namespace {

// What stands between the chevrons. It is kept while the kernel's arguments are computed, and they
// may launch kernels of their own, or throw: so this is a stack that overwrites its oldest entry.
struct Chevrons {
  static constexpr unsigned kDepth = 16;

  cudaLaunchConfig_t configs[kDepth] = {};
  unsigned top = 0;
  bool launching = false; // The next launch is a stub's, whose result the program cannot see.
};

constinit thread_local Chevrons chevrons;

int deviceOf(cudaStream_t stream) {
  // cuStreamGetDevice would spoil a capture.
  CUcontext context = nullptr;
  driver::cuStreamGetCtx(stream, &context);
  driver::cuCtxPushCurrent(context);
  const int device = currentDevice();
  driver::cuCtxPopCurrent(&context);
  return device;
}

void launch(const cudaLaunchConfig_t &config, const void *kernel, void **arguments) {
  const Symbol *symbol = findSymbol(kernel);
  const auto function = twin<CUfunction>(kernelOf(kernel));
  // A kernel's handle runs in the context of whatever stream it is given, but a __global__ function
  // belongs to the current device.
  static const bool hasSeveralDevices = deviceCount() > 1;
  if (symbol && config.stream && hasSeveralDevices)
    require(deviceOf(config.stream) == currentDevice(), cudaErrorInvalidResourceHandle);
  refreshTextureReferences();
  const CUlaunchConfig converted = driverConfig(config);
  if (symbol && symbol->launchesKernels)
    return launchWithDescendants(*symbol->module, converted, function, arguments);
  driver::cuLaunchKernelEx(&converted, function, arguments, nullptr);
}

std::string sourceName(const void *kernel) {
  const Symbol *symbol = findSymbol(kernel);
  return symbol ? kernelName(symbol->name) : "a kernel";
}

std::string sourceText(dim3 size) {
  using std::to_string;
  if (size.y == 1 && size.z == 1) return to_string(size.x);
  return "dim3(" + to_string(size.x) + ", " + to_string(size.y) +
         (size.z == 1 ? "" : ", " + to_string(size.z)) + ')';
}

// The usual mistakes have only the one error between them.
std::string cause(cudaError_t error, const cudaLaunchConfig_t &config) {
  const auto volume = [](dim3 size) { return double(size.x) * size.y * size.z; };
  if (error == cudaErrorInvalidValue) {
    if (volume(config.gridDim) == 0 || volume(config.blockDim) == 0) return "no size may be 0";
    if (volume(config.blockDim) > abi::kMaxBlockThreads) return "a block has at most 1024 threads";
    if (config.blockDim.z > 64) return "a block is at most 64 threads deep";
    if (std::max(config.gridDim.y, config.gridDim.z) > 65535)
      return "a grid is at most 65535 blocks high and deep";
  }
  if (error == cudaErrorInvalidResourceHandle && config.stream)
    return "its stream is destroyed, or belongs to another device";
  return textOf(error);
}

std::string uncheckedLaunchHint(const void *kernel, const cudaLaunchConfig_t &config,
                                cudaError_t error) {
  const std::string shared =
      config.dynamicSmemBytes ? ", " + std::to_string(config.dynamicSmemBytes) : "";
  return sourceName(kernel) + "<<<" + sourceText(config.gridDim) + ", " +
         sourceText(config.blockDim) + shared + ">>> did not run (" + cause(error, config) +
         "), and the program never checked; call cudaGetLastError() after a launch";
}

} // namespace

CUlaunchConfig driverConfig(const cudaLaunchConfig_t &config) {
  // NVIDIA's runtime also drops the high half of the shared size.
  const auto &[grid, block, sharedBytes, stream, attributes, count] = config;
  return {grid.x,
          grid.y,
          grid.z,
          block.x,
          block.y,
          block.z,
          unsigned(sharedBytes),
          stream,
          twin<CUlaunchAttribute *>(attributes),
          count};
}

void api::cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                           size_t sharedBytes, cudaStream_t stream) {
  const bool fromChevrons = std::exchange(chevrons.launching, false);
  const cudaLaunchConfig_t config = {grid, block, sharedBytes, stream};
  try {
    ensureContext();
    launch(config, kernel, arguments);
  } catch (const Failure &failure) {
    // An earlier fault has a hint of its own.
    if (fromChevrons && !isFault(failure.error))
      hintUnlessChecked(uncheckedLaunchHint(kernel, config, failure.error));
    throw;
  }
}

void api::cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                              void **arguments) {
  launch(required(config), kernel, arguments);
}

void api::cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                      size_t sharedBytes, cudaStream_t stream) {
  cudaLaunchAttribute cooperative = {.id = cudaLaunchAttributeCooperative,
                                     .val = {.cooperative = 1}};
  launch({grid, block, sharedBytes, stream, &cooperative, 1}, kernel, arguments);
}

#pragma GCC visibility push(default)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
  chevrons.configs[++chevrons.top % Chevrons::kDepth] = {grid, block, sharedBytes, stream};
  return 0;
}

// The stub, which launches, may be in a source with another default stream.
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t sharedBytes,
                                          cudaStream_t stream) {
  return runtime::__cudaPushCallConfiguration(grid, block, sharedBytes,
                                              stream ? stream : cudaStreamPerThread);
}

// NVIDIA's compiler launches through these two. Such a kernel cannot load, and its launch says so.
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *stub) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void *>(stub));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                               size_t sharedBytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       cudaStream_t *stream) {
  const cudaLaunchConfig_t &config = chevrons.configs[chevrons.top-- % Chevrons::kDepth];
  *grid = config.gridDim;
  *block = config.blockDim;
  *sharedBytes = config.dynamicSmemBytes;
  *stream = config.stream;
  chevrons.launching = true;
  return cudaSuccess;
}
}
#pragma GCC visibility pop

} // namespace cuweft::runtime
