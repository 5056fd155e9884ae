#include "device.h"

#include "kernel.h"
#include "random.h"

#include <cuda.h>

#include <stdexcept>

#include <dlfcn.h>

#define CUWEFT_CALL(name, ...) call<decltype(name)>(#name __VA_OPT__(, ) __VA_ARGS__)

namespace cuweft::differential {
namespace {

std::string randomBytes(size_t count) {
  Random random(count);
  std::string bytes(count, 0);
  for (char &byte : bytes) byte = char(random.next());
  return bytes;
}

} // namespace

template <class Function, class... Arguments>
void Device::call(const char *name, Arguments... arguments) const {
  auto *function = reinterpret_cast<Function *>(dlsym(library, name));
  if (!function) throw std::runtime_error(std::string("the driver lacks ") + name);
  if (const CUresult status = function(arguments...)) {
    const char *errorName = "an unknown error";
    reinterpret_cast<decltype(cuGetErrorName) *>(dlsym(library, "cuGetErrorName"))(status,
                                                                                   &errorName);
    throw std::runtime_error(std::string(name) + " gave " + errorName);
  }
}

CUdeviceptr Device::upload(const std::string &bytes) const {
  CUdeviceptr buffer = 0;
  CUWEFT_CALL(cuMemAlloc_v2, &buffer, bytes.size());
  CUWEFT_CALL(cuMemcpyHtoD_v2, buffer, bytes.data(), bytes.size());
  return buffer;
}

Device::Device(const char *driver) : library(dlopen(driver, RTLD_NOW)) {
  if (!library) throw std::runtime_error(dlerror());
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUWEFT_CALL(cuInit, 0);
  CUWEFT_CALL(cuDeviceGet, &device, 0);
  CUWEFT_CALL(cuDevicePrimaryCtxRetain, &context, device);
  CUWEFT_CALL(cuCtxSetCurrent, context);
  input = upload(randomBytes(kInputBytes));
}

std::string Device::run(const std::string &ptx) {
  std::optional<Launch> launch = launchOf(ptx);
  if (!launch) throw std::runtime_error("the first line does not describe a launch");
  auto &[grid, block, numbers, outputBytes] = *launch;

  CUmodule module = nullptr;
  CUfunction function = nullptr;
  const char *executor = std::getenv("CUWEFT_EXECUTOR");
  const unsigned optionCount = executor && std::string_view(executor) == kUnoptimisedGpu;
  CUjit_option option = CU_JIT_OPTIMIZATION_LEVEL;
  void *level = nullptr;
  CUWEFT_CALL(cuModuleLoadDataEx, &module, ptx.c_str(), optionCount, &option, &level);
  CUWEFT_CALL(cuModuleGetFunction, &function, module, kKernelName);
  std::string bytes = randomBytes(outputBytes);
  CUdeviceptr output = upload(bytes);
  void *parameters[] = {&input, &output, &numbers[0], &numbers[1], &numbers[2], &numbers[3]};
  CUWEFT_CALL(cuLaunchKernel, function, grid[0], grid[1], grid[2], block[0], block[1], block[2], 0,
              nullptr, parameters, nullptr);
  CUWEFT_CALL(cuMemcpyDtoH_v2, bytes.data(), output, bytes.size());
  CUWEFT_CALL(cuMemFree_v2, output);
  CUWEFT_CALL(cuModuleUnload, module);
  return bytes;
}

} // namespace cuweft::differential
