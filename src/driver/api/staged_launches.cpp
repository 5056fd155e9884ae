// Launches as they were before CUDA 4: a function is given its block and arguments call by call.
#include "driver/api/api.h"
#include "driver/code/function.h"

#include <cstring>

namespace cuweft::driver {
namespace {

constexpr size_t kMaxArgumentBytes = 4096;

Function::Staged &stagedFor(CUfunction function) {
  Function::Staged &staged = Function::resolve(function).staged;
  staged.arguments.resize(kMaxArgumentBytes);
  return staged;
}

} // namespace

void api::cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  require(x > 0 && y > 0 && z > 0);
  stagedFor(function).block = {unsigned(x), unsigned(y), unsigned(z)};
}

void api::cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  stagedFor(function).sharedBytes = bytes;
}

void api::cuParamSetSize(CUfunction function, unsigned bytes) {
  require(bytes <= kMaxArgumentBytes);
  stagedFor(function).argumentBytes = bytes;
}

void api::cuParamSetv(CUfunction function, int offset, void *value, unsigned bytes) {
  require(value && offset >= 0 && size_t(offset) + bytes <= kMaxArgumentBytes);
  std::memcpy(stagedFor(function).arguments.data() + offset, value, bytes);
}

void api::cuParamSeti(CUfunction function, int offset, unsigned value) {
  api::cuParamSetv(function, offset, &value, sizeof value);
}

void api::cuParamSetf(CUfunction function, int offset, float value) {
  api::cuParamSetv(function, offset, &value, sizeof value);
}

// A kernel reaches its module's references without this.
void api::cuParamSetTexRef(CUfunction function, int, CUtexref) { Function::resolve(function); }

void api::cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  Function::Staged staged = stagedFor(function);
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, staged.arguments.data(),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &staged.argumentBytes, CU_LAUNCH_PARAM_END};
  api::cuLaunchKernel(function, width, height, 1, staged.block.x, staged.block.y, staged.block.z,
                      staged.sharedBytes, stream, nullptr, staged.argumentBytes ? extra : nullptr);
}

void api::cuLaunchGrid(CUfunction function, int width, int height) {
  api::cuLaunchGridAsync(function, width, height, nullptr);
}

void api::cuLaunch(CUfunction function) { api::cuLaunchGrid(function, 1, 1); }

} // namespace cuweft::driver
