// The attributes of functions, and their launches.
#include "cpu/base/debug_session.h"
#include "driver/api/api.h"
#include "driver/code/launch.h"
#include "driver/streams/stream.h"
#include "support/settings.h"

namespace cuweft::driver {
namespace {

bool launchesBlock() {
  static const bool blocks = setting::kLaunchBlocking.value() == "1";
  return blocks || cpu::cuweftDebugSession.blocksLaunches;
}

} // namespace

void api::cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  required(value) = Function::resolve(function).attributes.get(attribute);
}

void api::cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  Function::resolve(function).attributes.set(attribute, value);
}

void api::cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  Function::resolve(function);
  require(unsigned(config) <= CU_FUNC_CACHE_PREFER_EQUAL);
}

void api::cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
  Function::resolve(function);
  api::cuCtxSetSharedMemConfig(config);
}

void api::cuFuncGetModule(CUmodule *module, CUfunction function) {
  required(module) = Function::resolve(function).module();
}

void api::cuFuncGetName(const char **name, CUfunction function) {
  required(name) = Function::resolve(function).kernel().name.c_str();
}

void api::cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes) {
  describeParameter(Function::resolve(function).kernel().parameters, index, offset, bytes);
}

void api::cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function) {
  Function::resolve(function);
  required(state) = CU_FUNCTION_LOADING_STATE_LOADED;
}

// Native code depends on the block size, so it waits for the first launch.
void api::cuFuncLoad(CUfunction function) { Function::resolve(function); }

void api::cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                           void **extra) {
  const CUlaunchConfig &c = required(config);
  const std::shared_ptr<Stream> stream = Stream::resolve(c.hStream);
  Function &launched = Function::resolve(function, &stream->context());
  require(&launched.context() == &stream->context(), CUDA_ERROR_INVALID_HANDLE);
  stream->submit(std::make_shared<KernelLaunch>(
      launched,
      CUDA_KERNEL_NODE_PARAMS{function, c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX,
                              c.blockDimY, c.blockDimZ, c.sharedMemBytes, arguments, extra},
      LaunchAttributes(c)));

  // A GPU may trigger these events before the kernel has ended, but need not.
  for (const CUlaunchAttribute &attribute : std::span(c.attrs, c.numAttrs))
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT)
      api::cuEventRecord(attribute.value.programmaticEvent.event, c.hStream);
    else if (attribute.id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT)
      api::cuEventRecord(attribute.value.launchCompletionEvent.event, c.hStream);

  if (launchesBlock() && !stream->capture) stream->synchronize();
}

void api::cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                         unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                         CUstream stream, void **arguments, void **extra) {
  const CUlaunchConfig config = {gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream};
  api::cuLaunchKernelEx(&config, function, arguments, extra);
}

void api::cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                    unsigned gridZ, unsigned blockX, unsigned blockY,
                                    unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                    void **arguments) {
  CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                   .value = {.cooperative = 1}};
  const CUlaunchConfig config = {gridX,  gridY,       gridZ,  blockX,       blockY,
                                 blockZ, sharedBytes, stream, &cooperative, 1};
  api::cuLaunchKernelEx(&config, function, arguments, nullptr);
}

} // namespace cuweft::driver
